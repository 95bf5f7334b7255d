// Filters for planes of grey levels. Edges repeat. The kernels work lane by lane, so every vector
// target gives the same bits.
#pragma once

#include <algorithm>

#include "core/base/picture.h"
#include "core/signature/plane.h"

namespace bocage::copies {

// Stretches a grey picture to this size with a tent filter. Values run from 0 to 255.
void Resample(const Picture& grey, int width, int height, Plane& resampled);

// A Gaussian blur, cut off at three times `sigma`. The two planes may be the same.
void Blur(const Plane& plane, double sigma, Plane& blurred);

void AbsoluteDifference(const Plane& a, const Plane& b, Plane& difference);

// The value between pixels, which lie at whole numbers. The plane must be at least 2 by 2.
inline float Interpolate(const Plane& plane, float x, float y) {
  x = std::clamp(x, 0.0F, static_cast<float>(plane.width()) - 1.001F);
  y = std::clamp(y, 0.0F, static_cast<float>(plane.height()) - 1.001F);
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const float right = x - static_cast<float>(column);
  const float* above = plane.Row(row) + column;
  const float* below = plane.Row(row + 1) + column;
  const float upper = above[0] + right * (above[1] - above[0]);
  const float lower = below[0] + right * (below[1] - below[0]);
  return upper + (y - static_cast<float>(row)) * (lower - upper);
}

}  // namespace bocage::copies
