// Tells a copy from a look-alike by comparing the pictures themselves.
#pragma once

#include <optional>

#include "core/image/homography.h"
#include "core/image/picture.h"

namespace bocage::keypoints {

struct PixelMatch {
  Homography map;
  float score;  // From 0 to 1.
};

// The affine map that a rough one is like, unless it has too much perspective, shear or too little
// overlap for one picture to be a copy of the other. It must cover `min_share` of both.
std::optional<Homography> AsCopyMap(Position query_size, const Homography& rough,
                                    Position stored_size, double min_share);

// Aligns two grey pictures, starting from a rough affine map from the first to the second. Gives
// nothing unless they overlap widely, and most of the detail there is the same.
std::optional<PixelMatch> VerifyPixels(const Picture& query, const Homography& rough,
                                       const Picture& stored);

// Of about 150 small squares of two views of a plane, how many show like detail.
size_t CountAlikeCells(const Picture& query, const Homography& map, const Picture& stored);

}  // namespace bocage::keypoints
