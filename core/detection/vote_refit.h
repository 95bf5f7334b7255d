#pragma once

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/detection/finder.h"

namespace bocage::detection {

// Fits all of a finder's votes together by least squares, a level at a time, as Refit does the
// weights of a grove.
class VoteRefit {
 public:
  // `steps` is how often Learn will be called.
  VoteRefit(const anchored::Grove& grove, int steps, Random random);

  // `objects` are all that the level shows, of whatever size.
  void Learn(const Level& level, std::span<const Frame> objects);

  // Rounds the votes into the finder.
  void Finish(Finder& finder) const;

 private:
  void LearnCentres(const Level& level, std::span<const Frame> objects, float rate);
  void LearnSize(const Level& level, const Frame& object, float rate);

  int steps_planned_;
  int steps_taken_ = 0;
  Random random_;
  std::vector<float> stamps_;
  std::vector<float> sizes_;
  std::vector<float> rates_;  // For each leaf.
  std::vector<int> repeats_;  // For each size vote; zero between calls.
};

}  // namespace bocage::detection
