#pragma once

#include "core/features/keypoints/comparison.h"

namespace bocage::keypoints {

// Looks at the part of a picture that an affine map takes outside another. Gives its margin, seam
// and common share.
Comparison::Side MarginOf(const Picture& picture, const Homography& map, Position other_size);

}  // namespace bocage::keypoints
