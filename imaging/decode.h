#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "core/base/status.h"
#include "core/image/picture.h"

namespace bocage::imaging {

// Larger images are shrunk to this longer side as they are read. Only detection sees more.
inline constexpr int kPictureSide = 384;
// An annotated image is also kept larger, up to this side.
inline constexpr int kMaxSceneSide = 4096;

inline constexpr int64_t kMaxPixels = 268'435'456;
// Decoding takes time for each row and each scan, however few pixels they have.
inline constexpr int64_t kMaxSide = 500'000;
inline constexpr int kMaxJpegScans = 100;

// Raise it when some file decodes to another picture, so that adding that file again reads it
// again.
inline constexpr int kDecoderVersion = 1;

inline constexpr std::string_view kFormatNames =
    "JPEG, PNG, WebP, TIFF, GIF, BMP, PNM, HEIC, AVIF, JPEG XL or JPEG 2000";

// Many formats must be decoded whole. An image that needs more than the first of these reserves its
// memory from a budget that the process shares. One that needs more than the last is refused.
inline constexpr int64_t kUnbudgetedDecodingBytes = 48'000'000;
inline constexpr int64_t kSharedDecodingBytes = 1'000'000'000;
inline constexpr int64_t kMaxDecodingBytes = 2'500'000'000;

// In the pixels of an upright original.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

struct DecodedImage {
  Picture picture;  // Grey if the image has no colour, however it was saved.
  int width;        // Of the upright original.
  int height;
  int frames = 1;  // The picture is of the first. Some formats only tell that there are several.
  // Whether the picture holds all of the file's content: every frame, pixel, band and bit.
  bool lossless = false;
  // What `picture` was shrunk from, with under three times its side; empty if it was not shrunk.
  Picture detail;
  std::string_view format;  // One of kFormatNames.
  int jpeg_quality = 0;     // On libjpeg's scale, from 1 to 100; zero if it is no JPEG.
};

// Reads an image file as a viewer would show it: upright, in sRGB, with transparency on white
// unless that would hide it.
// Fails with INVALID_ARGUMENT and the cause. Safe to call from many threads, which may wait.
// Given a region, the picture is of that alone, with the detail that the file has for it.
StatusOr<DecodedImage> DecodeImage(std::string_view file, const std::optional<Region>& region = {});

// The two steps of DecodeImage. The first gives a longer side under three times kPictureSide; the
// second takes about as long, which a caller that shrinks the picture anyway can save.
StatusOr<DecodedImage> DecodeUnshrunk(std::string_view file);
void ShrinkToPictureSide(DecodedImage& image);

// As DecodeImage, for a picture of more detail, with no opacity. Given the longer side of the
// original, `side_for` says what that of the picture should be. It may be a tenth less, or up to
// 1.8 times as much, and is never more than the original's.
StatusOr<DecodedImage> DecodeScene(std::string_view file, const std::function<int(int)>& side_for);

// What a file's header says of its shape.
struct Shape {
  int width;  // Of the upright original.
  int height;
  int orientation;  // As in EXIF: 1 if it is stored upright, and from 5 to 8 if on its side.
};
StatusOr<Shape> ReadShape(std::string_view file);

// Cuts a region of the original out of a picture of the whole.
StatusOr<Picture> Cut(const DecodedImage& image, const Region& region);

// Whether a file starts as one of the formats that DecodeImage reads.
inline constexpr int kSniffedBytes = 16;
bool StartsLikeImage(std::string_view start);

}  // namespace bocage::imaging
