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
int RoughShrink(const VImage& image, int wanted_side) {
  return std::max(1, std::max(image.width(), image.height()) / (wanted_side * 3 / 2));
}

Status CheckRegion(const Region& region, const DecodedImage& image) {
  if (region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0 &&
      region.width <= image.width - region.x && region.height <= image.height - region.y) {
    return OkStatus();
  }
  return Error(Code::kInvalidArgument,
               "region must lie within the image's {} by {} pixels, and not be empty", image.width,
               image.height);
}

// The longer side at which to read the whole image, so that a region of it fills a picture.
int SideFor(const Region& region, const DecodedImage& image) {
  constexpr int64_t kMostSide = 2048;
  const int64_t side = int64_t{kPictureSide} * std::max(image.width, image.height) /
                       std::max(region.width, region.height);
  return static_cast<int>(std::min(side, kMostSide));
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

// A PNM file says which level is white, and libvips only passes that on.
VImage FillStatedRange(const VImage& image) {
  if (image.get_typeof("ppm-max-value") == 0 || vips_band_format_isuint(image.format()) == 0)
    return image;
  const double full = image.format() == VIPS_FORMAT_UCHAR ? 255 : 65535;
  const double white = image.get_double("ppm-max-value");
  return white < 1 || white == full ? image : (image * (full / white) + 0.5).cast(image.format());
}

VImage ToEightBits(VImage image) {
  if (image.format() == VIPS_FORMAT_UINT && image.bands() >= 3) {
    return image.msb().copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
  }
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

StatusOr<DecodedImage> Decode(std::string_view file, const Format& format,
                              const std::optional<Region>& region) {
  VImage image = Open(file, format);
  DecodedImage decoded{.width = image.width(), .height = image.height()};
  if (int64_t{decoded.width} * decoded.height > kMostPixels) {
    return Error(Code::kInvalidArgument, "{} by {} pixels is past the limit of {} megapixels",
                 decoded.width, decoded.height, kMostPixels / 1'000'000);
  }
  if (vips_image_get_orientation_swap(image.get_image()) != 0) {
    std::swap(decoded.width, decoded.height);
  }
  if (region) RETURN_IF_ERROR(CheckRegion(*region, decoded));
  const int side = region ? SideFor(*region, decoded) : kPictureSide;
  if (const unsigned shrink =
          std::min({RoughShrink(image, side), decoded.width, decoded.height, 8});
      format.name == "JPEG" && shrink > 1) {
    image = Open(file, format, static_cast<int>(std::bit_floor(shrink)));
  }
  if (image.coding() != VIPS_CODING_NONE) image = image.colourspace(VIPS_INTERPRETATION_sRGB);
  image = OnWhite(FillStatedRange(image));
  if (const int shrink = RoughShrink(image, side); shrink > 1) {
    image = image.shrink(std::min(shrink, image.width()), std::min(shrink, image.height()));
  }
  image = ToEightBits(image);
  if (const int bands = image.bands() < 3 ? 1 : 3; bands != image.bands()) {
    image = image.extract_band(0, VImage::option()->set("n", bands));
  }
  if (vips_image_get_orientation(image.get_image()) > 1) image = image.copy_memory().autorot();

  decoded.picture = WithoutIdleChannels(Render(image));
  if (region) {
    ASSIGN_OR_RETURN(decoded.picture, Cut(decoded, *region));
  }
  if (std::max(decoded.picture.width, decoded.picture.height) > kPictureSide) {
    decoded.picture = ResizeToFit(decoded.picture, kPictureSide);
  }
  return decoded;
}

}  // namespace

StatusOr<DecodedImage> DecodeImage(std::string_view file, const std::optional<Region>& region) {
  if (file.empty()) return Error(Code::kInvalidArgument, "the file is empty");
  const Format* format = Sniff(file);
  if (format == nullptr) {
    return Error(Code::kInvalidArgument,
                 "not a JPEG, PNG, WebP, TIFF, GIF, BMP, PNM, HEIC or AVIF image");
  }
  StartVips();
  try {
    return Decode(file, *format, region);
  } catch (const vips::VError&) {
    // All threads share libvips's error text, so it may speak of another file.
    vips_error_clear();
    return Error(Code::kInvalidArgument,
                 "the {} file is damaged, cut short, or of a kind that Bocage cannot read",
                 format->name);
  }
}

StatusOr<Picture> Cut(const DecodedImage& image, const Region& region) {
  RETURN_IF_ERROR(CheckRegion(region, image));
  const Picture& whole = image.picture;
  const auto scaled = [](int64_t place, int to, int from) {
    return static_cast<int>(place * to / from);
  };
  const int left = scaled(region.x, whole.width, image.width);
  const int top = scaled(region.y, whole.height, image.height);
  Picture part(std::max(1, scaled(region.x + region.width, whole.width, image.width) - left),
               std::max(1, scaled(region.y + region.height, whole.height, image.height) - top),
               whole.channels);
  for (int y = 0; y < part.height; ++y) {
    std::copy_n(&whole.Row(top + y)[left * whole.channels], part.width * part.channels,
                part.Row(y));
  }
  return WithoutIdleChannels(std::move(part));
}

bool StartsLikeImage(std::string_view start) { return Sniff(start) != nullptr; }

}  // namespace bocage::imaging
