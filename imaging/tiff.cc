#include "imaging/tiff.h"

#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bocage::imaging {
namespace {

using vips::VImage;

std::optional<double> ParseNumber(std::string text) {
  char* end = nullptr;
  const double value = g_ascii_strtod(g_strchomp(text.data()), &end);
  return end != text.data() && *end == '\0' ? std::optional(value) : std::nullopt;
}

// Sample `index` of a row whose samples are packed from each byte's highest bit.
uint16_t PackedSample(const uint8_t* row, size_t index, int bits) {
  const size_t first = index * bits;
  const size_t end = first + bits;
  uint32_t window = 0;
  for (size_t byte = first / 8; byte < (end + 7) / 8; ++byte) window = window << 8 | row[byte];
  return window >> (-end % 8) & ((1U << bits) - 1);
}

// Samples that are not whole bytes become 16-bit ones. `step` is in bytes.
void UnpackRow(const uint8_t* row, size_t samples, int bits, size_t step, uint8_t* out) {
  for (size_t i = 0; i < samples; ++i, out += step) {
    if (bits % 8 == 0) {
      std::memcpy(out, row + i * (bits / 8), bits / 8);
    } else {
      *reinterpret_cast<uint16_t*>(out) = PackedSample(row, i, bits);
    }
  }
}

VImage WidenHalfFloats(const VImage& halves) {
  std::vector<float> table(1 << 16);
  for (int half = 0; half < std::ssize(table); ++half) {
    const int exponent = half >> 10 & 31;
    const auto fraction = static_cast<float>(half & 1023);
    const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                       : exponent == 0 ? std::ldexp(fraction, -24)
                                       : std::ldexp(1024 + fraction, exponent - 25);
    table[half] = half >> 15 == 0 ? size : -size;
  }
  return halves.maplut(VImage(vips_image_new_from_memory_copy(
      table.data(), table.size() * sizeof(float), 1 << 16, 1, 1, VIPS_FORMAT_FLOAT)));
}

}  // namespace

template <typename T>
T Tiff::Field(uint32_t tag) const {
  T value{};
  TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
  return value;
}

bool Tiff::HasEveryBlock() const {
  TIFF* tiff = tiff_.get();
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  // The sizes that a file states for plain strips are often wrong, and libtiff then guesses them.
  const bool is_plain = !is_tiled && Field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
  const auto height = std::max(1U, Field<uint32_t>(TIFFTAG_IMAGELENGTH));
  const auto rows = std::clamp(Field<uint32_t>(TIFFTAG_ROWSPERSTRIP), 1U, height);
  const uint32_t strips_per_plane = (height - 1) / rows + 1;
  const uint32_t blocks = is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  const uint64_t size = cursor_.file.size();
  for (uint32_t i = 0; i < std::min<uint64_t>(blocks, size); ++i) {
    const uint64_t start = TIFFGetStrileOffset(tiff, i);
    const uint64_t bytes =
        is_plain ? TIFFVStripSize64(tiff, std::min(rows, height - i % strips_per_plane * rows))
                 : TIFFGetStrileByteCount(tiff, i);
    // A sparse file's empty blocks start at zero.
    if (start > 0 && (start > size || bytes > size - start)) return false;
  }
  return true;
}

Tiff::Tiff(std::string_view file) : cursor_{file}, tiff_(nullptr, TIFFClose) {
  const auto read = [](thandle_t handle, void* out, tmsize_t size) {
    auto& [bytes, place, ran_out] = *static_cast<Cursor*>(handle);
    const size_t count =
        place < bytes.size() ? bytes.copy(static_cast<char*>(out), size, place) : 0;
    place += count;
    ran_out |= std::cmp_less(count, size);
    return static_cast<tmsize_t>(count);
  };
  const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
    auto& [bytes, place, ran_out] = *static_cast<Cursor*>(handle);
    return place = offset + (from == SEEK_CUR ? place : from == SEEK_END ? bytes.size() : 0);
  };
  const auto size = [](thandle_t handle) -> toff_t {
    return static_cast<Cursor*>(handle)->file.size();
  };
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  tiff_.reset(TIFFClientOpenExt(
      "", "rm", &cursor_, read, /*write=*/read, seek, /*close=*/[](thandle_t) { return 0; }, size,
      nullptr, nullptr, options.get()));
  if (tiff_ == nullptr) throw vips::VError();
  // libtiff passes over a tag that is cut off, but a JPEG's pixels depend on such tags.
  if (cursor_.ran_out && Field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG)
    throw vips::VError();
  bits_ = Field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  bands_ = Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  sample_format_ = Field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
}

bool Tiff::IsBeyondVips() const {
  const auto photometric = Field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  if (photometric > PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_SEPARATED) return false;
  const bool is_planar = Field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const bool is_small_grey = bands_ == 1 && (bits_ == 1 || bits_ == 2 || bits_ == 4);
  return (bits_ % 8 != 0 && !is_small_grey) ||
         (bits_ != 32 && sample_format_ == SAMPLEFORMAT_IEEEFP) ||
         (is_planar && TIFFIsTiled(tiff_.get()) != 0 && !is_small_grey);
}

VipsBandFormat Tiff::StoredFormat() const {
  const bool is_signed = sample_format_ == SAMPLEFORMAT_INT;
  const bool is_float = sample_format_ == SAMPLEFORMAT_IEEEFP;
  if (bits_ == 8) return is_signed ? VIPS_FORMAT_CHAR : VIPS_FORMAT_UCHAR;
  if (bits_ == 16 && is_signed) return VIPS_FORMAT_SHORT;
  if (bits_ <= 16 && !is_signed) return VIPS_FORMAT_USHORT;
  if (bits_ == 32 && !is_float) return is_signed ? VIPS_FORMAT_INT : VIPS_FORMAT_UINT;
  if (is_float && (bits_ == 32 || bits_ == 64)) {
    return bits_ == 32 ? VIPS_FORMAT_FLOAT : VIPS_FORMAT_DOUBLE;
  }
  throw vips::VError();
}

VImage Tiff::WithMetadata(const VImage& samples) const {
  const auto photometric = Field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  VImage image = samples;
  if (bits_ == 16 && sample_format_ == SAMPLEFORMAT_IEEEFP) image = WidenHalfFloats(image);
  if (photometric == PHOTOMETRIC_MINISWHITE && sample_format_ == SAMPLEFORMAT_UINT && bits_ <= 16) {
    image = image ^ ((1 << bits_) - 1);
  }
  const bool is_deep = image.format() == VIPS_FORMAT_USHORT;
  VipsInterpretation kind = is_deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
  if (photometric == PHOTOMETRIC_SEPARATED) kind = VIPS_INTERPRETATION_CMYK;
  if (photometric == PHOTOMETRIC_RGB) {
    kind = is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
  }
  image = image.copy(VImage::option()->set("interpretation", kind));
  image.set(VIPS_META_ORIENTATION, Field<uint16_t>(TIFFTAG_ORIENTATION));
  image.set(VIPS_META_N_PAGES, TIFFLastDirectory(tiff_.get()) != 0 ? 1 : 2);
  uint32_t size = 0;
  if (void* profile = nullptr;
      TIFFGetField(tiff_.get(), TIFFTAG_ICCPROFILE, &size, &profile) == 1) {
    vips_image_set_blob_copy(image.get_image(), VIPS_META_ICC_NAME, profile, size);
  }
  return image;
}

VImage Tiff::Header() const {
  const auto side = [this](uint32_t tag) {
    const int64_t pixels = Field<uint32_t>(tag);
    if (pixels == 0 || pixels > VIPS_MAX_COORD) throw vips::VError();
    return static_cast<int>(pixels);
  };
  return WithMetadata(VImage::black(side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH),
                                    VImage::option()->set("bands", bands_))
                          .cast(StoredFormat()));
}

int64_t Tiff::BlockBytes() const {
  return TIFFIsTiled(tiff_.get()) != 0 ? TIFFTileSize(tiff_.get()) : TIFFStripSize(tiff_.get());
}

VImage Tiff::Pixels() const {
  TIFF* const file = tiff_.get();
  const bool is_tiled = TIFFIsTiled(file) != 0;
  const auto width = Field<uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = Field<uint32_t>(TIFFTAG_IMAGELENGTH);
  const uint32_t block_width = is_tiled ? Field<uint32_t>(TIFFTAG_TILEWIDTH) : width;
  const uint32_t block_height =
      std::min(height, Field<uint32_t>(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP));
  const int planes = Field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? bands_ : 1;
  const size_t row_bytes = is_tiled ? TIFFTileRowSize(file) : TIFFScanlineSize(file);
  const size_t sample_bytes = vips_format_sizeof(StoredFormat());
  if (block_width == 0 || block_height == 0 || row_bytes == 0) throw vips::VError();

  const VImage image =
      NewImage(static_cast<int>(width), static_cast<int>(height), bands_, StoredFormat());
  std::vector<uint8_t> block(BlockBytes());
  const auto read_block = [&](uint32_t left, uint32_t top, int plane) {
    const uint32_t rows = std::min(block_height, height - top);
    const tmsize_t read =
        is_tiled ? TIFFReadTile(file, block.data(), left, top, 0, plane)
                 : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane), block.data(), -1);
    if (std::cmp_less(read, rows * row_bytes)) throw vips::VError();
    const size_t samples = size_t{std::min(block_width, width - left)} * (bands_ / planes);
    for (uint32_t y = 0; y < rows; ++y) {
      const uint8_t* row = &block[y * row_bytes];
      uint8_t* out = VIPS_IMAGE_ADDR(image.get_image(), left, top + y) + plane * sample_bytes;
      UnpackRow(row, samples, bits_, planes * sample_bytes, out);
    }
  };
  for (int plane = 0; plane < planes; ++plane) {
    for (uint64_t top = 0; top < height; top += block_height) {
      for (uint64_t left = 0; left < width; left += block_width) read_block(left, top, plane);
    }
  }
  return WithMetadata(image);
}

SampleMeaning Tiff::meaning() const {
  SampleMeaning meaning;
  if (IsBeyondVips() && bits_ % 8 != 0) meaning.white = (1 << bits_) - 1;
  // Some programs give each frame's own highest level, which says nothing of the camera's.
  if (uint16_t white = 0; bits_ == 16 &&
                          TIFFGetField(tiff_.get(), TIFFTAG_MAXSAMPLEVALUE, &white) == 1 &&
                          white >= 255 && white < 65535 && (white & (white + 1)) == 0) {
    meaning.white = white;
  }
  // libtiff reads a tag that it does not know as a counted list.
  const TIFFField* field = TIFFFindField(tiff_.get(), TIFFTAG_GDAL_NODATA, TIFF_ASCII);
  uint32_t size = 0;
  const char* text = nullptr;
  if (field != nullptr && TIFFFieldIsAnonymous(field) != 0 &&
      TIFFGetField(tiff_.get(), TIFFTAG_GDAL_NODATA, &size, &text) == 1 && text != nullptr) {
    meaning.no_data = ParseNumber({text, strnlen(text, size)});
  }
  return meaning;
}

VImage Tiff::WithoutOtherBands(const VImage& image) const {
  uint16_t count = 0;
  const uint16_t* kinds = nullptr;
  TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  // A file that does not say, as OpenCV writes it, means alpha.
  const bool says =
      TIFFIsBigTIFF(tiff_.get()) != 0 || FindTiffTag(cursor_.file, TIFFTAG_EXTRASAMPLES);
  if (count == 0 || count >= image.bands() || (count == 1 && !says)) return image;
  const std::span extras(kinds, count);
  const auto alpha = std::ranges::find_if(extras, [](int kind) {
    return kind == EXTRASAMPLE_ASSOCALPHA || kind == EXTRASAMPLE_UNASSALPHA;
  });
  int colours = image.bands() - count;
  const int alpha_band = colours + static_cast<int>(alpha - extras.begin());
  // GDAL calls a picture of several bands grey, and its viewers show the first three as colours.
  if (colours == 1 && alpha_band >= 3) colours = 3;
  VImage kept = image.extract_band(0, VImage::option()->set("n", colours));
  if (alpha != extras.end()) kept = kept.bandjoin(image[alpha_band]);
  return kept;
}

}  // namespace bocage::imaging
