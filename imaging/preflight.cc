#include "imaging/preflight.h"

#include <tiff.h>

#include <algorithm>
#include <cstdlib>

#include "imaging/decode.h"

namespace bocage::imaging {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

StatusOr<Preflight> CheckJpeg(std::string_view jpeg) {
  constexpr std::string_view kStartOfScan = "\xff\xda";
  constexpr std::string_view kEnd = "\xff\xd9";
  constexpr char kExif = '\xe1';
  constexpr char kProfile = '\xe2';
  // The segments before the first scan may hold a thumbnail, with an end of its own.
  size_t next = 2;
  bool is_progressive = false;
  bool is_bare = true;
  int quality = 0;
  while (next + 4 <= jpeg.size() && jpeg[next] == '\xff' && jpeg[next + 1] != '\xda') {
    is_progressive |= jpeg[next + 1] == '\xc2' || jpeg[next + 1] == '\xca';
    is_bare &= jpeg[next + 1] != kExif && jpeg[next + 1] != kProfile;
    const size_t length = NumberAt(jpeg, next + 2, 2, /*big_endian=*/true);
    if (jpeg[next + 1] == '\xdb' && length > 2)
      quality = QualityOfTables(jpeg.substr(next + 4, length - 2)).value_or(quality);
    next += jpeg[next + 1] == '\xff' ? 1 : 2 + length;
  }
  const size_t end = jpeg.find(kEnd, next);
  // Each scan is a pass over all the pixels, however few its bytes.
  for (int scans = 0; is_progressive && (next = jpeg.find(kStartOfScan, next)) < end; ++next) {
    if (++scans <= kMaxJpegScans) continue;
    return Error(Code::kInvalidArgument, "the JPEG file is past the limit of {} scans",
                 kMaxJpegScans);
  }
  if (end != std::string_view::npos) {
    const bool has_more = jpeg.find_first_not_of('\0', end + kEnd.size()) != std::string_view::npos;
    return Preflight{.frames = has_more ? 2 : 1, .jpeg_quality = quality, .is_bare = is_bare};
  }
  // An interrupted copy can have its full length, with zeros for what never came, and those would
  // decode as pixels. One zero is kept, as it may be the escape of a 0xff.
  const std::string_view data = jpeg.substr(0, jpeg.find_last_not_of('\0') + 2);
  return Preflight{
      .rewritten = std::string(data).append(kEnd), .lacks_end = true, .jpeg_quality = quality};
}

// libpng would inflate every text chunk, though none is used.
Preflight CheckPng(std::string_view png) {
  constexpr size_t kSignatureBytes = 8;
  constexpr size_t kFramingBytes = 12;
  Preflight preflight;
  std::string kept;
  size_t copied = 0;
  bool is_bare = true;
  for (size_t start = kSignatureBytes; start + kFramingBytes <= png.size();) {
    const std::string_view type = png.substr(start + 4, 4);
    const size_t end = start + kFramingBytes + NumberAt(png, start, 4, /*big_endian=*/true);
    preflight.is_bare = is_bare && type == "IEND";
    if (type == "IEND" || end > png.size()) break;
    is_bare &= type == "IHDR" || type == "IDAT" || type == "pHYs" || type == "tIME";
    if (type == "acTL") {
      preflight.frames = static_cast<int>(NumberAt(png, start + 9, 3, /*big_endian=*/true));
    } else if (type == "zTXt" || type == "iTXt") {
      kept.append(png, copied, start - copied);
      copied = end;
    }
    start = end;
  }
  if (copied > 0) preflight.rewritten = std::move(kept.append(png, copied));
  return preflight;
}

StatusOr<Preflight> CheckBmp(std::string_view bmp) {
  const size_t pixels_start = NumberAt(bmp, 10, 4);
  if (pixels_start >= bmp.size()) return UnreadableError(Format::kBmp);
  const auto pixel_bytes = static_cast<int64_t>(bmp.size() - pixels_start);
  const uint32_t compression = HasOs2Header(bmp) ? 0 : NumberAt(bmp, 30, 4);
  const uint32_t bits = NumberAt(bmp, HasOs2Header(bmp) ? 24 : 28, 2);
  const auto [width, height] = SizeOfBmp(bmp);
  const int64_t row_bytes = (width * bits + 31) / 32 * 4;
  const bool has_run_lengths = compression == 1 || compression == 2;
  if (has_run_lengths ? pixel_bytes < NumberAt(bmp, 34, 4)
                      : row_bytes > 0 && pixel_bytes / row_bytes < height) {
    return UnreadableError(Format::kBmp);
  }

  // gdk-pixbuf takes whatever follows the colour masks for pixels, an unused palette included.
  constexpr size_t kPlainHeaderEnd = 54;
  constexpr size_t kMaskBytes = 12;
  const size_t header_end =
      std::max(14 + size_t{NumberAt(bmp, 14, 4)}, kPlainHeaderEnd + kMaskBytes);
  const bool has_masks = compression == 3;
  if (!has_masks || pixels_start <= header_end) return Preflight{};
  std::string plain = std::string(bmp.substr(0, header_end)).append(bmp, pixels_start);
  for (int i = 0; i < 4; ++i) {
    plain[10 + i] = static_cast<char>(header_end >> 8 * i);
    plain[46 + i] = 0;  // The palette's size.
  }
  return Preflight{.rewritten = std::move(plain)};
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

// A bitmap in text need not have spaces between its digits, and libvips needs them.
StatusOr<Preflight> RewriteTextBitmap(std::string_view digits, int64_t width, int64_t height) {
  std::string grey = fmt::format("P5 {} {} 255\n", width, height);
  const int64_t whole = std::ssize(grey) + width * height;
  for (std::string_view word; !(word = TakeWord(digits)).empty();) {
    for (const char digit : word) grey += digit == '0' ? '\xff' : '\0';
  }
  if (std::ssize(grey) < whole) return UnreadableError(Format::kPnm);
  return Preflight{.rewritten = std::move(grey)};
}

// Later versions of libvips take the rest of the header's last line for a comment, samples
// included. `rest` starts with the space that ends the header.
std::optional<std::string> WithLineBreakAt(std::string_view rest, std::string_view file) {
  if (rest.starts_with('\n')) return std::nullopt;
  return std::string(file).replace(file.size() - rest.size(), 1, 1, '\n');
}

StatusOr<Preflight> CheckPnm(std::string_view file) {
  std::string_view pnm = file;
  const char kind = TakeWord(pnm)[1];
  const int64_t width = TakeNumber(pnm);
  const int64_t height = TakeNumber(pnm);
  // libvips would read a size that is missing, or past its own limit, as 1.
  constexpr int64_t kMaxVipsSide = 10'000'000;
  if (std::min(width, height) == 0 || std::max(width, height) > kMaxVipsSide) {
    return UnreadableError(Format::kPnm);
  }
  if (kind == '1') return RewriteTextBitmap(pnm, width, height);
  const int64_t white = kind == '4' ? 1 : TakeNumber(pnm);
  int64_t samples = width * height * (kind == '3' || kind == '6' ? 3 : 1);
  if (kind < '4') {
    for (std::string_view words = pnm; samples > 0 && !TakeWord(words).empty();) --samples;
    if (samples > 0) return UnreadableError(Format::kPnm);
    return Preflight{.rewritten = WithLineBreakAt(pnm, file)};
  }
  const int64_t bytes = kind == '4' ? (width + 7) / 8 * height : samples * (white > 255 ? 2 : 1);
  if (std::ssize(pnm) <= bytes) return UnreadableError(Format::kPnm);
  if (white == 255 && std::ssize(pnm) == bytes + 1) {
    return Preflight{.raw = RawPixels{static_cast<int>(width), static_cast<int>(height),
                                      kind == '6' ? 3 : 1, pnm.substr(1)}};
  }
  // Cameras write a stream of frames as one file after another.
  return Preflight{.rewritten = WithLineBreakAt(pnm, file),
                   .frames = Sniff(pnm.substr(bytes + 1)) == Format::kPnm ? 2 : 1};
}

// Whether a TIFF shows only a preview as its first image, as cameras' RAW files do.
bool StartsWithPreview(std::string_view file) {
  using namespace std::string_view_literals;
  const bool is_canon_raw = file.size() > 8 && file.substr(4).starts_with("\x10\0\0\0CR\x02\0"sv);
  return is_canon_raw ||
         (FindTiffTag(file, TIFFTAG_SUBFILETYPE).value_or(0) & FILETYPE_REDUCEDIMAGE) != 0;
}

}  // namespace

StatusOr<Preflight> RunPreflight(std::string_view file, Format format) {
  if (format == Format::kJpeg) return CheckJpeg(file);
  if (format == Format::kPng) return CheckPng(file);
  if (format == Format::kBmp) return CheckBmp(file);
  if (format == Format::kPnm) return CheckPnm(file);
  if (format == Format::kTiff && StartsWithPreview(file)) {
    return Error(Code::kInvalidArgument,
                 "a camera's RAW file, or a TIFF that starts with a preview; export it as JPEG");
  }
  return Preflight{};
}

Status UnreadableError(Format format) {
  return Error(Code::kInvalidArgument,
               "the {} file is damaged, cut short, or of a kind that Bocage cannot read",
               NameOf(format));
}

}  // namespace bocage::imaging
