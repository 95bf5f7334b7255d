#pragma once

#include <cstdint>
#include <span>

#include "core/image/homography.h"

namespace bocage::keypoints {

struct Correspondence {
  Position stored;
  Position query;
  float weight;
  uint32_t stored_point;
  uint32_t query_point;
};

// A robust fit, from stored places to the query's. Few or crowded points fix only a turn, a scale
// and a shift, so shear and perspective are drawn towards those of `rough`. `centre` becomes the
// middle of the stored places that agree.
Homography FitHomography(std::span<const Correspondence> pairs, const Homography& rough,
                         Position& centre);

}  // namespace bocage::keypoints
