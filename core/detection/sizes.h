// How a detector is built. docs/methods/detection.md tells how the parts fit.
#pragma once

#include "core/forest/anchored/channels.h"

namespace bocage::detection {

inline constexpr int kMostClasses = 256;

// Training takes at most so many pictures, as a worker holds them all.
inline constexpr int kMostObjects = 1000;
inline constexpr int kMostBackgrounds = 250;

// The longer side of the smallest object that a detector is trained to find, in pixels.
inline constexpr int kSmallestObject = 64;

// A detector's groves are numbered apart from its forest's, so that their random choices differ.
inline constexpr int kFinderNumber = 999'999;
inline constexpr int kFirstCheckerNumber = kFinderNumber + 1;

struct Sizes {
  // `trees` is how many the user asked of the model, or zero. Few ask for a quick, rough detector.
  static Sizes For(int class_count, int trees);

  int rounds = 0;           // Of five checkers.
  int finder_leaves = 0;    // In a tree.
  int growing_scenes = 0;   // That the finder's trees grow from.
  int refit_scenes = 0;     // That its votes are fitted to.
  int checking_scenes = 0;  // In each round.
};

// If objects alone had colour, any colour would pass for an object.
anchored::Optics CheckerOptics(bool objects_have_colour, bool backgrounds_have_colour);

// The finder sees much more of a scene than the checkers do, so it looks at half their detail.
anchored::Lens FinderLens(anchored::Lens checkers);

anchored::Settings CheckerSettings(const anchored::Optics& optics);
anchored::Settings FinderSettings(const anchored::Optics& optics);

}  // namespace bocage::detection
