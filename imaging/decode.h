#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/picture.h"
#include "core/base/status.h"

namespace bocage::imaging {

// Larger images are shrunk to this longer side as they are read. Nothing in Bocage sees more.
inline constexpr int kPictureSide = 384;

inline constexpr int64_t kMostPixels = 268'435'456;

struct DecodedImage {
  Picture picture;  // Grey if the image has no colour, however it was saved.
  int width;        // Of the upright original.
  int height;
};

// Reads an image file as a viewer would show it: upright, in sRGB, with transparency on white.
// Fails with INVALID_ARGUMENT and the cause. Safe to call from many threads.
StatusOr<DecodedImage> DecodeImage(std::string_view file);

// Whether a file starts as one of the formats that DecodeImage reads.
inline constexpr int kSniffedBytes = 16;
bool StartsLikeImage(std::string_view start);

}  // namespace bocage::imaging
