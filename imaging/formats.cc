#include "imaging/formats.h"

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
});

constexpr std::string_view kSpaces = " \t\r\n";

// An unsigned number of `size` bytes, of which those past the end are zero.
uint32_t NumberAt(std::string_view file, size_t offset, size_t size, bool big_endian = false) {
  uint32_t number = 0;
  for (size_t i = 0; i < size && offset + i < file.size(); ++i) {
    number |= uint32_t{static_cast<uint8_t>(file[offset + i])}
              << 8 * (big_endian ? size - 1 - i : i);
  }
  return number;
}

// An interrupted copy can have its full length, with zeros for what never came.
bool JpegLacksEnd(std::string_view jpeg) {
  // The segments before the first scan may hold a thumbnail, with an end of its own.
  size_t next = 2;
  while (next + 4 <= jpeg.size() && jpeg[next] == '\xff' && jpeg[next + 1] != '\xda') {
    next += jpeg[next + 1] == '\xff' ? 1 : 2 + NumberAt(jpeg, next + 2, 2, /*big_endian=*/true);
  }
  return jpeg.find("\xff\xd9", next) == std::string_view::npos;
}

bool HasOs2Header(std::string_view bmp) { return NumberAt(bmp, 14, 4) == 12; }

bool BmpLacksPixels(std::string_view bmp) {
  const int64_t there = std::ssize(bmp) - NumberAt(bmp, 10, 4);
  if (there <= 0) return true;
  const uint32_t compression = HasOs2Header(bmp) ? 0 : NumberAt(bmp, 30, 4);
  if (compression == 1 || compression == 2) return there < NumberAt(bmp, 34, 4);  // Run lengths.
  const auto [width, height] = SizeOfBmp(bmp);
  const int64_t row_bytes = (width * NumberAt(bmp, HasOs2Header(bmp) ? 24 : 28, 2) + 31) / 32 * 4;
  return row_bytes > 0 && there / row_bytes < height;
}

// Takes the next word off a PNM file's text. Empty at the end.
std::string_view TakeWord(std::string_view& text) {
  const auto skip_to = [&](size_t place) { text.remove_prefix(std::min(place, text.size())); };
  skip_to(text.find_first_not_of(kSpaces));
  while (text.starts_with('#')) {
    skip_to(text.find_first_not_of(kSpaces, text.find('\n')));
  }
  const std::string_view word = text.substr(0, text.find_first_of(kSpaces));
  skip_to(word.size());
  return word;
}

// Stops growing far past any size that is allowed.
int64_t TakeNumber(std::string_view& text) {
  int64_t number = 0;
  for (const char digit : TakeWord(text)) {
    number = std::min<int64_t>(10 * number + std::clamp(digit - '0', 0, 9), 1 << 30);
  }
  return number;
}

bool PnmLacksPixels(std::string_view pnm) {
  const char kind = TakeWord(pnm)[1];
  const int64_t width = TakeNumber(pnm);
  const int64_t height = TakeNumber(pnm);
  const int64_t white = kind == '1' || kind == '4' ? 1 : TakeNumber(pnm);
  // libvips would read a size that is missing, or past its own limit, as 1.
  constexpr int64_t kMostSide = 10'000'000;
  if (std::min(width, height) == 0 || std::max(width, height) > kMostSide) return true;
  int64_t samples = width * height * (kind == '3' || kind == '6' ? 3 : 1);
  if (kind == '4') return std::ssize(pnm) <= (width + 7) / 8 * height;
  if (kind > '4') return std::ssize(pnm) <= samples * (white > 255 ? 2 : 1);
  while (samples > 0 && !TakeWord(pnm).empty()) --samples;
  return samples > 0;
}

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
                      kSpaces.find(file[2]) != std::string_view::npos;
  return is_pnm ? std::optional(Format::kPnm) : std::nullopt;
}

std::string_view NameOf(Format format) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"JPEG", "PNG", "WebP", "TIFF", "GIF", "BMP", "PNM", "HEIC", "AVIF"});
  return kNames[static_cast<int>(format)];
}

bool IsCutShort(std::string_view file, Format format) {
  switch (format) {
    case Format::kJpeg:
      return JpegLacksEnd(file);
    case Format::kBmp:
      return BmpLacksPixels(file);
    case Format::kPnm:
      return PnmLacksPixels(file);
    default:
      return false;
  }
}

bool StartsWithPreview(std::string_view tiff) {
  const auto number_at = [&](size_t offset, size_t size) {
    return NumberAt(tiff, offset, size, /*big_endian=*/tiff.starts_with("MM"));
  };
  constexpr uint32_t kClassicVersion = 42;   // Cameras write no BigTIFF.
  constexpr uint32_t kSubfileTypeTag = 254;  // The lowest, and so the first.
  if (number_at(2, 2) != kClassicVersion) return false;
  const size_t first_tag = size_t{number_at(4, 4)} + 2;
  const bool is_reduced =
      number_at(first_tag, 2) == kSubfileTypeTag && number_at(first_tag + 8, 4) % 2 == 1;
  const bool is_canon_raw =
      tiff.size() > 8 && tiff.substr(8).starts_with("CR\x02\0"sv) && first_tag == 18;
  return is_reduced || is_canon_raw;
}

Size SizeOfBmp(std::string_view bmp) {
  if (HasOs2Header(bmp)) return {NumberAt(bmp, 18, 2), NumberAt(bmp, 20, 2)};
  // A negative height means that the top row comes first.
  const int64_t height = static_cast<int32_t>(NumberAt(bmp, 22, 4));
  return {NumberAt(bmp, 18, 4), std::abs(height)};
}

}  // namespace bocage::imaging
