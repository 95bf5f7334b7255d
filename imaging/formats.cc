#include "imaging/formats.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace bocage::imaging {
namespace {

using namespace std::string_view_literals;

struct Magic {
  std::string_view bytes;  // '?' stands for any byte.
  Format format;
};

constexpr auto kMagics = std::to_array<Magic>({
    {"\xff\xd8\xff", Format::kJpeg},
    {"\x89PNG", Format::kPng},
    {"RIFF????WEBP", Format::kWebp},
    {"GIF8", Format::kGif},
    {"II*\0"sv, Format::kTiff},
    {"II+\0"sv, Format::kTiff},
    {"MM\0*"sv, Format::kTiff},
    {"MM\0+"sv, Format::kTiff},
    {"BM?????????????\0"sv, Format::kBmp},
    {"????ftyphei", Format::kHeic},
    {"????ftyphev", Format::kHeic},
    {"????ftypm?f1", Format::kHeic},
    {"????ftypavi", Format::kAvif},
    {"\xff\n", Format::kJpegXl},
    {"\0\0\0\fJXL "sv, Format::kJpegXl},
    {"\0\0\0\fjP  "sv, Format::kJpeg2000},
    {"\xffO\xffQ", Format::kJpeg2000},
});

}  // namespace

std::optional<Format> Sniff(std::string_view file) {
  for (const auto& [bytes, format] : kMagics) {
    if (std::ranges::equal(bytes, file.substr(0, bytes.size()), [](char wanted, char found) {
          return wanted == '?' || wanted == found;
        })) {
      return format;
    }
  }
  const bool is_pnm = file.size() > 2 && file[0] == 'P' && file[1] >= '1' && file[1] <= '6' &&
                      " \t\n\v\f\r"sv.find(file[2]) != std::string_view::npos;
  return is_pnm ? std::optional(Format::kPnm) : std::nullopt;
}

std::string_view NameOf(Format format) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"JPEG", "PNG", "WebP", "TIFF", "GIF", "BMP", "PNM", "HEIC", "AVIF", "JPEG XL", "JPEG 2000"});
  return kNames[static_cast<int>(format)];
}

uint32_t NumberAt(std::string_view file, size_t offset, size_t size, bool big_endian) {
  uint32_t number = 0;
  for (size_t i = 0; i < size && offset + i < file.size(); ++i) {
    number |= uint32_t{static_cast<uint8_t>(file[offset + i])}
              << 8 * (big_endian ? size - 1 - i : i);
  }
  return number;
}

std::optional<uint32_t> FindTiffTag(std::string_view file, uint32_t tag) {
  const auto number_at = [&](size_t offset, size_t size) {
    return NumberAt(file, offset, size, /*big_endian=*/file.starts_with("MM"));
  };
  if (number_at(2, 2) != TIFF_VERSION_CLASSIC) return std::nullopt;
  constexpr size_t kEntryBytes = 12;
  const size_t directory = number_at(4, 4);
  for (size_t i = 0; i < number_at(directory, 2); ++i) {
    const size_t entry = directory + 2 + i * kEntryBytes;
    if (number_at(entry, 2) != tag) continue;
    return number_at(entry + 8, number_at(entry + 2, 2) == TIFF_SHORT ? 2 : 4);
  }
  return std::nullopt;
}

bool HasOs2Header(std::string_view bmp) { return NumberAt(bmp, 14, 4) == 12; }

Size SizeOfBmp(std::string_view bmp) {
  if (HasOs2Header(bmp)) return {NumberAt(bmp, 18, 2), NumberAt(bmp, 20, 2)};
  // A negative height means that the top row comes first.
  const int64_t height = static_cast<int32_t>(NumberAt(bmp, 22, 4));
  return {NumberAt(bmp, 18, 4), std::abs(height)};
}

}  // namespace bocage::imaging
