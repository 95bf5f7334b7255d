// The kernels of a contrast pyramid. Values run from 0, black, to 1, white; edges repeat. They work
// lane by lane, so every vector target gives the same bits.
#pragma once

#include <cstdint>
#include <vector>

#include "core/signature/plane.h"

namespace bocage {

// Keeps ratios finite near black and white, and values clear of denormals.
inline constexpr float kToneMargin = 0.001F;

// Halves a level, rounding its size up, with the binomial filter 1 4 6 4 1.
void Reduce(const Plane& fine, Plane& coarse);

// A pixel's contrast is how far it goes from its surround, the next level expanded, towards white
// or black, as a share of the way there.
void MeasureContrast(const Plane& fine, const Plane& coarse, Plane& contrast);

// Rebuilds `fine` on a new surround, with each contrast c raised to 1 - (1 - c)^2.
void Enhance(const Plane& fine, const Plane& coarse, const Plane& rebuilt_coarse, Plane& rebuilt);

struct Peak {
  float contrast;
  uint16_t x;
  uint16_t y;

  bool operator==(const Peak&) const = default;
};

// Lists, row by row, the inner pixels above `floor` that none of their eight neighbours exceeds.
void FindPeaks(const Plane& contrast, float floor, std::vector<Peak>& peaks);

}  // namespace bocage
