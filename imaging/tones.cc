#include "imaging/tones.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "imaging/levels.h"

namespace bocage::imaging {
namespace {

using vips::VImage;

double HighestLevel(const VImage& image) {
  return image.format() == VIPS_FORMAT_USHORT ? 65535 : 255;
}

bool HasProfile(const VImage& image) { return image.get_typeof(VIPS_META_ICC_NAME) != 0; }

bool IsCmyk(const VImage& image) { return image.interpretation() == VIPS_INTERPRETATION_CMYK; }

bool IsLabOrXyz(const VImage& image) {
  const VipsInterpretation kind = image.interpretation();
  return image.coding() != VIPS_CODING_NONE || kind == VIPS_INTERPRETATION_LAB ||
         kind == VIPS_INTERPRETATION_LABS || kind == VIPS_INTERPRETATION_XYZ;
}

// Loaders name the colour space by the samples' type, and call any floating-point colour linear.
VImage AsGreyOrRgb(const VImage& image) {
  const bool is_deep = image.format() == VIPS_FORMAT_USHORT;
  const auto grey = is_deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
  const auto rgb = is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
  const VipsInterpretation kind = image.bands() < 3 ? grey : rgb;
  if (IsCmyk(image) || image.interpretation() == kind) return image;
  return image.copy(VImage::option()->set("interpretation", kind));
}

// An even sample of the finite values, of a few tens of thousands of pixels.
std::vector<float> SampleOf(const VImage& image, std::optional<double> no_data) {
  constexpr int kMaxSide = 256;
  const VImage sample = image
                            .subsample((image.width() + kMaxSide - 1) / kMaxSide,
                                       (image.height() + kMaxSide - 1) / kMaxSide)
                            .cast(VIPS_FORMAT_FLOAT);
  std::vector<float> values(size_t{1} * sample.width() * sample.height() * sample.bands());
  RenderTo(sample, reinterpret_cast<uint8_t*>(values.data()));
  std::erase_if(values, [&](float value) {
    return !std::isfinite(value) || (no_data && value == static_cast<float>(*no_data));
  });
  return values;
}

// Maps `window` to all of the levels of `format`, and what is not a number to black.
VImage Apply(const LevelWindow& window, VImage image, VipsBandFormat format) {
  const double highest = format == VIPS_FORMAT_USHORT ? 65535 : 255;
  if (image.format() == format && window.black == 0 && window.white == highest) return image;
  if (vips_band_format_isfloat(image.format()) != 0) {
    image =
        image.relational(image, VIPS_OPERATION_RELATIONAL_EQUAL).ifthenelse(image, window.black);
  }
  return ((image - window.black) * (highest / (window.white - window.black)) + 0.5).cast(format);
}

// How far the levels of an alpha band go.
double Opaque(const VImage& alpha, const SampleMeaning& meaning) {
  if (alpha.format() == VIPS_FORMAT_USHORT) return meaning.white.value_or(65535);
  return std::max(1.0, alpha.max());
}

}  // namespace

bool NeedsStatistics(const VImage& header) {
  // Profiles and inks come from editors, which use the whole range.
  const bool is_edited =
      header.format() == VIPS_FORMAT_USHORT && (HasProfile(header) || IsCmyk(header));
  return header.format() != VIPS_FORMAT_UCHAR && !is_edited && !IsLabOrXyz(header);
}

VImage ToFullRange(VImage image, const SampleMeaning& meaning) {
  if (IsLabOrXyz(image)) return image.colourspace(VIPS_INTERPRETATION_sRGB);
  if (!NeedsStatistics(image)) {
    return AsGreyOrRgb(
        Apply({0, meaning.white.value_or(HighestLevel(image))}, image, image.format()));
  }
  const VImage whole = image.copy_memory();
  const int colours = whole.bands() - int{whole.has_alpha()};
  image = whole.extract_band(0, VImage::option()->set("n", colours));
  std::vector<float> sample = SampleOf(image, meaning.no_data);
  std::optional<double> white = meaning.white;
  if (whole.has_alpha() && !white) white = 65535;  // Cameras write no alpha.
  const LevelWindow window = image.format() == VIPS_FORMAT_USHORT
                                 ? WindowOfCounts(std::move(sample), white)
                                 : WindowOfMeasurements(std::move(sample), /*colour=*/colours > 1);
  VImage mapped = Apply(window, image, VIPS_FORMAT_USHORT);
  if (meaning.no_data)
    mapped = (image == *meaning.no_data).ifthenelse(0, mapped).cast(VIPS_FORMAT_USHORT);
  if (whole.has_alpha()) {
    mapped = mapped.bandjoin(
        Apply({0, Opaque(whole[colours], meaning)}, whole[colours], VIPS_FORMAT_USHORT));
  }
  return AsGreyOrRgb(mapped);
}

VImage OnWhite(const VImage& image) {
  if (!image.has_alpha()) return image;
  const double highest = HighestLevel(image);
  return image.flatten(
      VImage::option()->set("background", IsCmyk(image) ? 0 : highest)->set("max_alpha", highest));
}

VImage OpacityOf(const VImage& image) {
  return (image[image.bands() - 1] * (255 / HighestLevel(image)) + 0.5).cast(VIPS_FORMAT_UCHAR);
}

VImage ToEightBits(const VImage& image) {
  if (image.bands() == 1) return image.format() == VIPS_FORMAT_UCHAR ? image : image.msb();
  if (HasProfile(image)) {
    try {
      return image.icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", 8));
    } catch (const vips::VError&) {
      vips_error_clear();  // Viewers pass over a broken profile too.
    }
  }
  if (image.interpretation() == VIPS_INTERPRETATION_sRGB) return image;
  return image.colourspace(VIPS_INTERPRETATION_sRGB);
}

}  // namespace bocage::imaging
