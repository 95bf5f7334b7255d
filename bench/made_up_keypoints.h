// Keypoints of pictures that do not exist, to fill an index faster than real ones can be read.
#pragma once

#include "core/base/random.h"
#include "core/features/keypoints/keypoints.h"

namespace bocage::bench {

// A look-alike of a real picture. It keeps the points' layout, and changes each bit of their codes
// with a chance that rises from 0 for the steadiest to a third. So codes are as unevenly common as
// real ones, and a picture that resembles a query by chance has many look-alikes that do too.
inline keypoints::Keypoints LookAlike(keypoints::Keypoints real, Random& random) {
  for (std::vector<keypoints::Keypoint>& points : real.points) {
    for (keypoints::Keypoint& point : points) {
      const uint64_t quarter = random.Next() & random.Next();
      const uint64_t eighth = random.Next() & random.Next() & random.Next();
      point.code ^= eighth >> 2 | quarter >> 16;
    }
  }
  return real;
}

}  // namespace bocage::bench
