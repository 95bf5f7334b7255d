// Bare files, which need none of the care that libvips takes, which would double their time. For
// this folder only.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/image/picture.h"

namespace bocage::imaging {

std::string EncodeJpeg(const Picture& picture, int quality);

// These ignore metadata. They give nothing if the image is larger, is at all damaged, or is not of
// plain grey or colour bytes.
std::optional<Picture> DecodeJpeg(std::string_view jpeg, int max_side);
std::optional<Picture> DecodePng(std::string_view png, int max_side);

// Rows of grey or RGB bytes, as a camera's PNM file has them.
struct RawPixels {
  int width;
  int height;
  int channels;
  std::string_view samples;
};

inline constexpr int kMaxRawShrink = 256;

// The means of squares of `factor` pixels a side, with the size and rounding of libvips's `shrink`.
// The factor is at most kMaxRawShrink, and either side.
Picture ShrinkRaw(const RawPixels& raw, int factor);

}  // namespace bocage::imaging
