#include "core/learners/anchored/settings.h"

#include <algorithm>

namespace bocage::anchored {

InputSpec InputSpec::Read(ByteReader& reader) {
  const int side = reader.Get<uint8_t>();
  const int colour = reader.Get<uint8_t>();
  reader.Require((side == kSmallSide || side == kLargeSide) && colour <= 1);
  return {.side = side, .colour = colour == 1};
}

Settings Settings::For(const Dataset::Summary& set) {
  const bool small = set.median_side <= 48;
  const bool large = set.images > 10'000;
  const bool huge = set.images > 30'000;
  // A model's size goes as its rounds times its leaves times its classes.
  const bool many_classes = set.classes > 64;

  Settings settings;
  settings.spec = {.side = small ? InputSpec::kSmallSide : InputSpec::kLargeSide,
                   .colour = set.colour};
  settings.reach = small ? 4 : 1;
  const int min_views =
      small ? 4000 : std::clamp(std::max(5 * set.images, 50 * set.classes), 1000, 4000);
  settings.views =
      std::clamp(std::max(2 * set.images, 10 * set.classes), min_views, 12 * kChunkViews);
  settings.later_views = std::max(settings.views, kChunkViews);
  settings.leaves = set.images < 4000 || many_classes ? 256 : 512;
  if (settings.views <= 2000) settings.leaves = 128;
  if (set.images >= 16'000 && !many_classes) settings.leaves = kMaxLeaves;
  settings.epochs = huge ? 1 : 4 - 2 * int{large};
  settings.max_rounds = large || many_classes ? 2 : 4;
  // Fisher vectors gain more than further rounds, and cost less, wherever pictures have detail.
  if (!small || huge || set.classes > 256) settings.max_rounds = 1;
  settings.fisher = !small || !large;
  settings.mild_share = set.images / (set.images + 300.0 * set.classes);
  settings.hinge_loss = huge;
  return settings;
}

}  // namespace bocage::anchored
