#include "imaging/tones.h"

#include <algorithm>
#include <cstdint>
#include <span>

namespace bocage::imaging {
namespace {

using vips::VImage;

double HighestLevel(const VImage& image) {
  if (image.interpretation() == VIPS_INTERPRETATION_scRGB) return 1;
  return image.format() == VIPS_FORMAT_USHORT ? 65535 : 255;
}

bool HasProfile(const VImage& image) { return image.get_typeof(VIPS_META_ICC_NAME) != 0; }

double StatedWhite(const VImage& image) {
  const double stated =
      image.get_typeof("ppm-max-value") == 0 ? 0 : image.get_double("ppm-max-value");
  return stated >= 1 ? stated : HighestLevel(image);
}

VImage WithEightBitSamples(VImage image) {
  if (image.format() == VIPS_FORMAT_UINT && image.bands() >= 3) {
    return image.msb().copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
  }
  const bool is_grey = image.bands() < 3;
  if (!is_grey && HasProfile(image)) {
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

}  // namespace

bool MayHideItsDepth(const VImage& image) {
  // Profiles, transparency and inks come from editors, which use the whole range.
  return image.format() == VIPS_FORMAT_USHORT && (image.bands() == 1 || image.bands() == 3) &&
         !HasProfile(image) && StatedWhite(image) == HighestLevel(image);
}

double FindWhite(const VImage& image) {
  constexpr int kFull = 65535;
  constexpr int kMostHiddenBits = 14;
  constexpr int kRowsAtOnce = 16;
  const Window window(vips_region_new(image.get_image()), g_object_unref);
  unsigned all_bits = 0;
  bool was_eight_bits = true;  // Widening 8 bits repeats each byte.
  for (int top = 0; top < image.height(); top += kRowsAtOnce) {
    const VipsRect rows = {0, top, image.width(), std::min(kRowsAtOnce, image.height() - top)};
    if (window == nullptr || vips_region_prepare(window.get(), &rows) != 0) throw vips::VError();
    for (int y = top; y < top + rows.height; ++y) {
      const auto* row = reinterpret_cast<const uint16_t*>(VIPS_REGION_ADDR(window.get(), 0, y));
      for (const unsigned level : std::span(row, size_t{1} * rows.width * image.bands())) {
        all_bits |= level;
        was_eight_bits &= level >> 8 == level % 256;
      }
    }
    if (all_bits >> kMostHiddenBits != 0) return kFull;
  }
  if (was_eight_bits) return kFull;
  int bits = 8;
  while (all_bits >> bits != 0) bits += 2;
  return (1 << bits) - 1;
}

VImage Stretch(const VImage& image, double white) {
  const double highest = HighestLevel(image);
  return white == highest ? image : (image * (highest / white) + 0.5).cast(image.format());
}

VImage FillStatedRange(const VImage& image) {
  return vips_band_format_isuint(image.format()) != 0 ? Stretch(image, StatedWhite(image)) : image;
}

VImage OnWhite(const VImage& image) {
  if (!image.has_alpha()) return image;
  const double highest = HighestLevel(image);
  const double white = image.interpretation() == VIPS_INTERPRETATION_CMYK ? 0 : highest;
  return image.flatten(VImage::option()->set("background", white)->set("max_alpha", highest));
}

VImage OpacityOf(const VImage& image) {
  return (image[image.bands() - 1] * (255 / HighestLevel(image)) + 0.5).cast(VIPS_FORMAT_UCHAR);
}

VImage ToEightBits(VImage image) {
  image = WithEightBitSamples(image);
  const int bands = image.bands() < 3 ? 1 : 3;
  return bands == image.bands() ? image : image.extract_band(0, VImage::option()->set("n", bands));
}

}  // namespace bocage::imaging
