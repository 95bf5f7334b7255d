#include "imaging/decode.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "imaging/resize.h"
#include "imaging/vips.h"

namespace bocage::imaging {
namespace {

using namespace std::string_view_literals;
using vips::VImage;

struct Format {
  std::string_view magic;  // '?' stands for any byte.
  std::string_view name;
  const char* loader;
};

// Naming the loader keeps libvips from trying its others, which run PDF, SVG and more.
constexpr auto kFormats = std::to_array<Format>({
    {"\xff\xd8\xff", "JPEG", "jpegload_buffer"},
    {"\x89PNG", "PNG", "pngload_buffer"},
    {"RIFF????WEBP", "WebP", "webpload_buffer"},
    {"GIF8", "GIF", "gifload_buffer"},
    {"II*\0"sv, "TIFF", "tiffload_buffer"},
    {"II+\0"sv, "TIFF", "tiffload_buffer"},
    {"MM\0*"sv, "TIFF", "tiffload_buffer"},
    {"MM\0+"sv, "TIFF", "tiffload_buffer"},
    {"BM?????????????\0"sv, "BMP", "magickload_buffer"},
    {"????ftyphei", "HEIC", "heifload_buffer"},
    {"????ftypm?f1", "HEIC", "heifload_buffer"},
    {"????ftypavi", "AVIF", "heifload_buffer"},
});
constexpr Format kPnm = {"", "PNM", "ppmload_source"};

const Format* Sniff(std::string_view file) {
  for (const Format& format : kFormats) {
    if (std::ranges::equal(
            format.magic, file.substr(0, format.magic.size()),
            [](char wanted, char found) { return wanted == '?' || wanted == found; })) {
      return &format;
    }
  }
  const bool is_pnm = file.size() > 2 && file[0] == 'P' && file[1] >= '1' && file[1] <= '6' &&
                      g_ascii_isspace(file[2]);
  return is_pnm ? &kPnm : nullptr;
}

// Reads the header; pixels are decoded when they are asked for.
VImage Open(std::string_view file, const Format& format, int jpeg_shrink = 1) {
  VImage image;
  vips::VOption* options = VImage::option()
                               ->set("out", &image)
                               ->set("access", VIPS_ACCESS_SEQUENTIAL)
                               ->set("fail_on", VIPS_FAIL_ON_TRUNCATED);
  if (jpeg_shrink > 1) options->set("shrink", jpeg_shrink);
  if (&format == &kPnm) {
    options->set("source", vips::VSource(vips_source_new_from_memory(file.data(), file.size())));
  } else {
    VipsBlob* blob = vips_blob_new(nullptr, file.data(), file.size());
    options->set("buffer", blob);
    vips_area_unref(&blob->area);
  }
  VImage::call(format.loader, options);
  return image;
}

// The whole factor by which a cheap filter may shrink, leaving the last step to a good one.
int RoughShrink(const VImage& image) {
  return std::max(1, std::max(image.width(), image.height()) / (kPictureSide * 3 / 2));
}

VImage OnWhite(const VImage& image) {
  if (!image.has_alpha()) return image;
  const double full = image.format() == VIPS_FORMAT_USHORT ? 65535 : 255;
  const double white = image.interpretation() == VIPS_INTERPRETATION_CMYK ? 0 : full;
  return image.flatten(VImage::option()->set("background", white)->set("max_alpha", full));
}

// Cameras put 10 or 12 bits in a 16-bit file without saying so, which looks black.
VImage FillSixteenBits(VImage image) {
  image = image.copy_memory();
  const double brightest = image.max();
  for (const int bits : {8, 10, 12}) {
    if (brightest < (1 << bits)) {
      return (image * (65535.0 / ((1 << bits) - 1))).cast(VIPS_FORMAT_USHORT);
    }
  }
  return image;
}

VImage ToEightBits(VImage image) {
  if (image.format() == VIPS_FORMAT_USHORT) image = FillSixteenBits(image);
  const bool is_grey = image.bands() < 3;
  if (!is_grey && image.get_typeof(VIPS_META_ICC_NAME) != 0) {
    try {
      return image.icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", 8));
    } catch (const vips::VError&) {
      vips_error_clear();  // Viewers pass over a broken profile too.
    }
  }
  if (is_grey && image.format() == VIPS_FORMAT_USHORT) return image.msb();
  // Floating-point and signed measurements have no fixed black or white.
  if (is_grey && image.format() != VIPS_FORMAT_UCHAR) return image.copy_memory().scale();
  if (!is_grey && image.interpretation() != VIPS_INTERPRETATION_sRGB) {
    image = image.colourspace(VIPS_INTERPRETATION_sRGB);
  }
  return image.format() == VIPS_FORMAT_UCHAR ? image : image.cast(VIPS_FORMAT_UCHAR);
}

Picture WithoutIdleChannels(Picture picture) {
  for (size_t i = 0; picture.channels == 3 && i < picture.pixels.size(); i += 3) {
    const uint8_t* rgb = &picture.pixels[i];
    if (rgb[0] != rgb[1] || rgb[0] != rgb[2]) return picture;
  }
  return picture.channels == 3 ? ToGrey(picture) : std::move(picture);
}

StatusOr<DecodedImage> Decode(std::string_view file, const Format& format) {
  VImage image = Open(file, format);
  DecodedImage decoded{.width = image.width(), .height = image.height()};
  if (int64_t{decoded.width} * decoded.height > kMostPixels) {
    return Error(Code::kInvalidArgument, "{} by {} pixels is past the limit of {} megapixels",
                 decoded.width, decoded.height, kMostPixels / 1'000'000);
  }
  if (vips_image_get_orientation_swap(image.get_image()) != 0) {
    std::swap(decoded.width, decoded.height);
  }
  if (const unsigned shrink = std::min({RoughShrink(image), decoded.width, decoded.height, 8});
      format.name == "JPEG" && shrink > 1) {
    image = Open(file, format, static_cast<int>(std::bit_floor(shrink)));
  }
  if (image.coding() != VIPS_CODING_NONE) image = image.colourspace(VIPS_INTERPRETATION_sRGB);
  image = OnWhite(image);
  if (const int shrink = RoughShrink(image); shrink > 1) {
    image = image.shrink(std::min(shrink, image.width()), std::min(shrink, image.height()));
  }
  image = ToEightBits(image);
  if (const int bands = image.bands() < 3 ? 1 : 3; bands != image.bands()) {
    image = image.extract_band(0, VImage::option()->set("n", bands));
  }
  if (vips_image_get_orientation(image.get_image()) > 1) image = image.copy_memory().autorot();

  decoded.picture = WithoutIdleChannels(Render(image));
  if (std::max(decoded.picture.width, decoded.picture.height) > kPictureSide) {
    decoded.picture = ResizeToFit(decoded.picture, kPictureSide);
  }
  return decoded;
}

}  // namespace

StatusOr<DecodedImage> DecodeImage(std::string_view file) {
  if (file.empty()) return Error(Code::kInvalidArgument, "the file is empty");
  const Format* format = Sniff(file);
  if (format == nullptr) {
    return Error(Code::kInvalidArgument,
                 "not a JPEG, PNG, WebP, TIFF, GIF, BMP, PNM, HEIC or AVIF image");
  }
  StartVips();
  try {
    return Decode(file, *format);
  } catch (const vips::VError&) {
    // All threads share libvips's error text, so it may speak of another file.
    vips_error_clear();
    return Error(Code::kInvalidArgument, "the {} file is damaged or cut short", format->name);
  }
}

bool StartsLikeImage(std::string_view start) { return Sniff(start) != nullptr; }

}  // namespace bocage::imaging
