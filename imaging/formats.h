// The formats that are read, and how their files start. For this folder only.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace bocage::imaging {

enum class Format : uint8_t {
  kJpeg,
  kPng,
  kWebp,
  kTiff,
  kGif,
  kBmp,
  kPnm,
  kHeic,
  kAvif,
  kJpegXl,
  kJpeg2000,
};

struct Size {
  int64_t width;
  int64_t height;
};

std::optional<Format> Sniff(std::string_view file);
std::string_view NameOf(Format format);

// An unsigned number of `size` bytes, of which those past the end are zero.
uint32_t NumberAt(std::string_view file, size_t offset, size_t size, bool big_endian = false);

// The value of a tag of the first page as the file has it, where libtiff would fill in a missing
// one. It finds none in a BigTIFF, which cameras do not write.
std::optional<uint32_t> FindTiffTag(std::string_view file, uint32_t tag);

bool HasOs2Header(std::string_view bmp);
Size SizeOfBmp(std::string_view bmp);

}  // namespace bocage::imaging
