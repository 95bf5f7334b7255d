// Lets the finder loose on staged scenes, so that the checkers learn from the very proposals that
// they will be shown: its hits, its near misses and its false alarms.
#pragma once

#include <vector>

#include "core/detection/checker.h"
#include "core/detection/finder.h"
#include "core/detection/stage.h"

namespace bocage::detection {

struct Lesson {
  std::vector<anchored::Density> channels;  // Of its window.
  int label;                                // For a false alarm, one past the last class.
  Correction correction;                    // Only for an object.
  float support;                            // Zero for an object that the finder missed.
};

// The lessons of one scene, whose props are of the fold `number` % kFolds. `lens` is the checkers'.
std::vector<Lesson> Rehearse(const anchored::Lens& lens, const Finder& finder, const Stage& stage,
                             uint64_t seed, int number, Surveyor& surveyor);

}  // namespace bocage::detection
