// What the bytes of an image file tell before any library sees them. For this folder only.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace bocage::imaging {

enum class Format : uint8_t { kJpeg, kPng, kWebp, kTiff, kGif, kBmp, kPnm, kHeic, kAvif };

std::optional<Format> Sniff(std::string_view file);
std::string_view NameOf(Format format);

// Finds the missing ends that decoders would fill with black or noise. They see the others.
bool IsCutShort(std::string_view file, Format format);

// Whether a file that starts like TIFF shows only a preview as its first image, as cameras' RAW
// files do.
bool StartsWithPreview(std::string_view tiff);

struct Size {
  int64_t width;
  int64_t height;
};
Size SizeOfBmp(std::string_view bmp);

}  // namespace bocage::imaging
