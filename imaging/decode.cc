#include "imaging/decode.h"

#include <algorithm>
#include <utility>

#include "imaging/formats.h"
#include "imaging/loaders.h"
#include "imaging/memory_budget.h"
#include "imaging/resize.h"
#include "imaging/tones.h"
#include "imaging/vips.h"

namespace bocage::imaging {
namespace {

using vips::VImage;

// At most one is set.
struct Wish {
  std::optional<Region> region;
  std::function<int(int)> scene_side;
};

// The whole factor by which a cheap filter may shrink, leaving the last step to a good one.
int RoughShrink(int width, int height, int wanted_side) {
  return std::max(1, std::max(width, height) / (wanted_side * 3 / 2));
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

// The side to read at, as RoughShrink takes it.
int SideFor(const Wish& wish, const DecodedImage& image) {
  if (wish.region) return SideFor(*wish.region, image);
  if (!wish.scene_side) return kPictureSide;
  return std::max(1, wish.scene_side(std::max(image.width, image.height)) * 3 / 5);
}

Picture WithoutIdleChannels(Picture picture) {
  for (size_t i = 0; picture.channels == 3 && i < picture.pixels.size(); i += 3) {
    const uint8_t* rgb = &picture.pixels[i];
    if (rgb[0] != rgb[1] || rgb[0] != rgb[2]) return picture;
  }
  return picture.channels == 3 ? ToGrey(picture) : std::move(picture);
}

int64_t BytesToDecode(const Loader& loader, const DecodedImage& image, int side) {
  // For the steps after shrinking, some of which work in floating point.
  constexpr int64_t kBytesPerShrunkPixel = 32;
  const int shrink = RoughShrink(image.width, image.height, side);
  return loader.HeldBytes() +
         kBytesPerShrunkPixel * (image.width / shrink + 1) * (image.height / shrink + 1);
}

// Upright, and with a longer side under three times `side`.
Picture ReadPixels(const Loader& loader, int most_shrink, int side, bool with_opacity) {
  const std::optional<double> white = loader.FindHiddenWhite();
  VImage image = loader.Pixels(most_shrink);
  if (image.coding() != VIPS_CODING_NONE) image = image.colourspace(VIPS_INTERPRETATION_sRGB);
  image = FillStatedRange(image);
  with_opacity = with_opacity && image.has_alpha();
  const int colours = image.bands() - 1;
  image = with_opacity ? OnWhite(image).bandjoin(image[colours]) : OnWhite(image);
  if (const int shrink = RoughShrink(image.width(), image.height(), side); shrink > 1) {
    image = image.shrink(std::min(shrink, image.width()), std::min(shrink, image.height()));
  }
  const auto upright = [](const VImage& part) {
    return Render(vips_image_get_orientation(part.get_image()) > 1 ? part.copy_memory().autorot()
                                                                   : part);
  };
  std::vector<uint8_t> opacity;
  if (with_opacity) {
    image = image.copy_memory();  // The file can be read only once.
    opacity = upright(OpacityOf(image)).pixels;
    image = image.extract_band(0, VImage::option()->set("n", colours));
  }
  Picture picture =
      WithoutIdleChannels(upright(ToEightBits(white ? Stretch(image, *white) : image)));
  if (std::ranges::any_of(opacity, [](int level) { return level < 128; })) {
    picture.opacity = std::move(opacity);
  }
  return picture;
}

Picture ShrinkToFit(const Picture& picture) {
  Picture shrunk = ResizeToFit(picture, kPictureSide);
  if (!picture.opacity.empty())
    shrunk.opacity = ResizeToFit(OpacityOf(picture), kPictureSide).pixels;
  return shrunk;
}

Status Unreadable(Format format) {
  return Error(Code::kInvalidArgument,
               "the {} file is damaged, cut short, or of a kind that Bocage cannot read",
               NameOf(format));
}

StatusOr<DecodedImage> DecodeAs(std::string_view file, Format format, bool strict,
                                const Wish& wish) {
  const auto& [region, scene_side] = wish;
  std::optional<MemoryBudget::Loan> loan;  // Outlives all that it covers.
  const Loader loader(file, format, strict);
  const auto [width, height] = loader.size();
  if (width * height > kMostPixels) {
    return Error(Code::kInvalidArgument, "{} by {} pixels is past the limit of {} megapixels",
                 width, height, kMostPixels / 1'000'000);
  }
  if (width * height == 0) return Unreadable(format);
  DecodedImage decoded{.width = static_cast<int>(width), .height = static_cast<int>(height)};
  if (loader.IsSideways()) std::swap(decoded.width, decoded.height);
  if (region) RETURN_IF_ERROR(CheckRegion(*region, decoded));
  const int side = SideFor(wish, decoded);

  const int64_t bytes = BytesToDecode(loader, decoded, side);
  if (bytes > kMostDecodingBytes) {
    return Error(Code::kInvalidArgument,
                 "decoding this {} file of {} by {} pixels would take {} MB, past the limit of {} "
                 "MB; save it smaller, or as a plain JPEG or PNG",
                 NameOf(format), width, height, bytes / 1'000'000, kMostDecodingBytes / 1'000'000);
  }
  static MemoryBudget budget(kSharedDecodingBytes);
  if (bytes > kFreeDecodingBytes) loan.emplace(budget, bytes);

  if (format == Format::kJpeg && !strict && loader.EndsInFiller()) return Unreadable(format);
  decoded.picture = ReadPixels(loader, RoughShrink(decoded.width, decoded.height, side), side,
                               /*with_opacity=*/!region && !scene_side);
  if (region) {
    ASSIGN_OR_RETURN(decoded.picture, Cut(decoded, *region));
  }
  if (!scene_side && std::max(decoded.picture.width, decoded.picture.height) > kPictureSide) {
    decoded.picture = ShrinkToFit(decoded.picture);
  }
  return decoded;
}

StatusOr<DecodedImage> DecodeAnyFormat(std::string_view file, const Wish& wish) {
  if (file.empty()) return Error(Code::kInvalidArgument, "the file is empty");
  const std::optional<Format> format = Sniff(file);
  if (!format) {
    return Error(Code::kInvalidArgument,
                 "not a JPEG, PNG, WebP, TIFF, GIF, BMP, PNM, HEIC or AVIF image");
  }
  if (format == Format::kTiff && StartsWithPreview(file)) {
    return Error(Code::kInvalidArgument,
                 "a camera's RAW file, or a TIFF that starts with a preview; export it as JPEG");
  }
  if (IsCutShort(file, *format)) return Unreadable(*format);
  StartVips();
  // Many a JPEG draws a harmless warning, so one that does gets a second, closer look.
  for (bool strict = format == Format::kJpeg;; strict = false) {
    try {
      return DecodeAs(file, *format, strict, wish);
    } catch (const vips::VError&) {
      // All threads share libvips's error text, so it may speak of another file.
      vips_error_clear();
      if (!strict) return Unreadable(*format);
    }
  }
}

}  // namespace

StatusOr<DecodedImage> DecodeImage(std::string_view file, const std::optional<Region>& region) {
  return DecodeAnyFormat(file, {.region = region});
}

StatusOr<DecodedImage> DecodeScene(std::string_view file, const std::function<int(int)>& side_for) {
  return DecodeAnyFormat(file, {.scene_side = side_for});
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

bool StartsLikeImage(std::string_view start) { return Sniff(start).has_value(); }

}  // namespace bocage::imaging
