#include "core/detection/sizes.h"

#include <algorithm>

namespace bocage::detection {

Sizes Sizes::For(int class_count, int trees) {
  constexpr int kClassesPerRound = 40;
  constexpr int kFull = anchored::kFolds * anchored::kMostTrees;
  const int rounds = std::min(3, (class_count + kClassesPerRound - 1) / kClassesPerRound);
  const int effort = trees == 0 ? kFull : std::clamp(trees, kFull / 8, kFull);
  return {.rounds = effort < kFull ? 1 : rounds,
          .finder_leaves = rounds == 1 ? 512 : anchored::kMostLeaves,
          .growing_scenes = 400 * (rounds + 1) * effort / kFull,
          .refit_scenes = 4000 * rounds * effort / kFull,
          .checking_scenes = anchored::kFolds * (200 * effort / kFull)};
}

anchored::Optics CheckerOptics(bool objects_have_colour, bool backgrounds_have_colour) {
  return {.side = anchored::Optics::kLargeSide,
          .colour = objects_have_colour && backgrounds_have_colour};
}

anchored::Lens FinderLens(anchored::Lens checkers) {
  checkers.optics.side = anchored::Optics::kSmallSide;
  return checkers;
}

anchored::Settings CheckerSettings(const anchored::Optics& optics) {
  return {.optics = optics, .reach = 1, .leaves = 512, .epochs = 3};
}

anchored::Settings FinderSettings(const anchored::Optics& optics) {
  return {.optics = optics, .reach = 2, .epochs = 2};
}

}  // namespace bocage::detection
