#include "core/forest/anchored/settings.h"

#include <algorithm>

namespace bocage::anchored {

void Optics::Write(ByteWriter& writer) const {
  writer.Put(static_cast<uint8_t>(side));
  writer.Put(static_cast<uint8_t>(colour));
}

Optics Optics::Read(ByteReader& reader) {
  const int side = reader.Get<uint8_t>();
  const int colour = reader.Get<uint8_t>();
  reader.Require((side == kSmallSide || side == kLargeSide) && colour <= 1);
  return {.side = side, .colour = colour == 1};
}

Settings Settings::For(const TrainingSet& set) {
  constexpr int kMostChunks = 12;
  const bool small = set.median_side <= 48;
  const bool many_classes = set.classes > 100;
  const int chunks = std::clamp((2 * set.images + kChunk - 1) / kChunk, 1, kMostChunks);

  Settings settings;
  settings.optics = {.side = small ? Optics::kSmallSide : Optics::kLargeSide, .colour = set.colour};
  settings.reach = small ? 4 : 1;
  settings.views = chunks * kChunk;
  // A model's size goes as its leaves times its classes.
  settings.leaves = 256;
  if (!many_classes && set.images >= 4000) settings.leaves = set.images < 16000 ? 512 : kMostLeaves;
  settings.epochs = chunks <= 3 ? 4 : 2;
  settings.most_rounds = chunks <= 3 ? 4 : 2;
  if (many_classes) settings.most_rounds = 1;
  settings.mild_share = set.images / (set.images + 300.0 * set.classes);
  return settings;
}

}  // namespace bocage::anchored
