#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/features/keypoints/postings.h"
#include "core/features/keypoints/scale_space.h"
#include "core/image/picture.h"
#include "core/image/plane.h"

namespace bocage::reference {

Plane Resample(const Picture& grey, int width, int height);
Plane Blur(const Plane& plane, double sigma);
Plane HessianResponse(const Plane& plane, float gain);
std::vector<Pixel> FindMaxima(const Plane& finer, const Plane& response, const Plane& coarser,
                              float floor, int margin);
keypoints::Disc MeasureDisc(const keypoints::ScaleSpace& space, const keypoints::Blob& blob);
keypoints::BitOdds Project(const keypoints::Harmonics& harmonics);

// The weighted distance from the signs of some odds to a code.
int Distance(const keypoints::BitOdds& odds, keypoints::BinaryCode other);

// The places in `codes` of those that Postings::Find gives.
std::vector<size_t> FindCodes(std::span<const keypoints::BinaryCode> codes,
                              const keypoints::BitOdds& odds,
                              std::span<const keypoints::BinaryCode> keys, int key_bits,
                              int max_distance);

}  // namespace bocage::reference
