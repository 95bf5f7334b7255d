#include "imaging/decode.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/image/resize.h"
#include "imaging/bare.h"
#include "imaging/formats.h"
#include "imaging/memory_budget.h"
#include "imaging/preflight.h"
#include "imaging/vips_module.h"
#include "imaging/white_art.h"

namespace bocage::imaging {
namespace {

// What to decode, if not the whole at the usual size. At most one is set.
struct Target {
  std::optional<Region> region;
  std::function<int(int)> scene_side;
};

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
  constexpr int64_t kMaxRegionSide = 2048;
  const int64_t side = int64_t{kPictureSide} * std::max(image.width, image.height) /
                       std::max(region.width, region.height);
  return static_cast<int>(std::min(side, kMaxRegionSide));
}

// The side to read at, as RoughShrink takes it.
int SideFor(const Target& target, const DecodedImage& image) {
  if (target.region) return SideFor(*target.region, image);
  if (!target.scene_side) return kPictureSide;
  return std::max(1, target.scene_side(std::max(image.width, image.height)) * 3 / 5);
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

// As Loader::Read, with no channel and no opacity that tells nothing.
Picture ReadPixels(const Loader& loader, int side) {
  Picture picture = loader.Read(side);
  std::vector<uint8_t> opacity = std::exchange(picture.opacity, {});
  picture = WithoutIdleChannels(std::move(picture));
  if (std::ranges::any_of(opacity, [](int level) { return level < 255; })) {
    picture.opacity = std::move(opacity);
    RevealWhiteArt(picture);
  }
  return picture;
}

StatusOr<Format> FormatOf(std::string_view file) {
  if (file.empty()) return Error(Code::kInvalidArgument, "the file is empty");
  if (const std::optional<Format> format = Sniff(file)) return *format;
  return Error(Code::kInvalidArgument, "not a {} image", kFormatNames);
}

Status CheckSize(Size size, Format format) {
  const auto [width, height] = size;
  if (width * height > kMaxPixels) {
    return Error(Code::kInvalidArgument, "{} by {} pixels is past the limit of {} megapixels",
                 width, height, kMaxPixels / 1'000'000);
  }
  if (std::max(width, height) > kMaxSide) {
    return Error(Code::kInvalidArgument, "{} by {} pixels is past the limit of {} a side", width,
                 height, kMaxSide);
  }
  return width * height == 0 ? UnreadableError(format) : OkStatus();
}

StatusOr<DecodedImage> DecodeAs(std::string_view file, Format format, const Preflight& preflight,
                                bool strict, const Target& target) {
  const auto& [region, scene_side] = target;
  std::optional<MemoryBudget::Reservation> reservation;  // Outlives all that it covers.
  const std::unique_ptr<Loader> opened = LoadVipsModule().Open(file, format, strict);
  const Loader& loader = *opened;
  RETURN_IF_ERROR(CheckSize(loader.size(), format));
  const auto [width, height] = loader.size();
  DecodedImage decoded{.width = static_cast<int>(width),
                       .height = static_cast<int>(height),
                       .frames = std::max(loader.frames(), preflight.frames),
                       .format = NameOf(format),
                       .jpeg_quality = preflight.jpeg_quality};
  if (loader.IsSideways()) std::swap(decoded.width, decoded.height);
  if (region) RETURN_IF_ERROR(CheckRegion(*region, decoded));
  const int side = SideFor(target, decoded);

  const int64_t bytes = BytesToDecode(loader, decoded, side);
  if (bytes > kMaxDecodingBytes) {
    return Error(Code::kInvalidArgument,
                 "decoding this {} file of {} by {} pixels would take {} MB, past the limit of {} "
                 "MB; save it smaller, or as a plain JPEG or PNG",
                 NameOf(format), width, height, bytes / 1'000'000, kMaxDecodingBytes / 1'000'000);
  }
  static MemoryBudget budget(kSharedDecodingBytes);
  if (bytes > kUnbudgetedDecodingBytes) reservation.emplace(budget, bytes);

  if (preflight.lacks_end ? !HasEveryRow(file)
                          : format == Format::kJpeg && !strict && loader.EndsInFiller()) {
    return UnreadableError(format);
  }
  Picture& picture = decoded.picture;
  picture = ReadPixels(loader, side);
  const bool is_cut_out =
      std::ranges::any_of(picture.opacity, [](int level) { return level < 128; });
  const bool is_whole = !region && !scene_side;
  decoded.lossless = is_whole && std::max(width, height) <= kPictureSide && decoded.frames == 1 &&
                     (is_cut_out || picture.opacity.empty()) && loader.IsPlainEightBit();
  if (!is_whole || !is_cut_out) picture.opacity.clear();
  if (region) {
    ASSIGN_OR_RETURN(picture, Cut(decoded, *region));
  }
  return decoded;
}

// As DecodeAs, for a bare file that needs no rough shrinking. Nothing if it is any other.
std::optional<DecodedImage> DecodeBare(std::string_view file, Format format,
                                       const Preflight& preflight) {
  constexpr int kMaxUnshrunkSide = 3 * kPictureSide - 1;
  std::optional<Picture> picture =
      (format == Format::kJpeg ? DecodeJpeg : DecodePng)(file, kMaxUnshrunkSide);
  if (!picture) return std::nullopt;
  const int width = picture->width;
  const int height = picture->height;
  return DecodedImage{.picture = WithoutIdleChannels(*std::move(picture)),
                      .width = width,
                      .height = height,
                      .frames = preflight.frames,
                      .lossless = std::max(width, height) <= kPictureSide && preflight.frames == 1,
                      .format = NameOf(format),
                      .jpeg_quality = preflight.jpeg_quality};
}

// As DecodeAs, for raw pixels of any usual shape. Nothing for the rest.
std::optional<DecodedImage> DecodeRaw(const RawPixels& raw) {
  const int shrink = RoughShrink(raw.width, raw.height, kPictureSide);
  if (shrink > std::min({raw.width, raw.height, kMaxRawShrink}) ||
      !CheckSize({raw.width, raw.height}, Format::kPnm).ok()) {
    return std::nullopt;
  }
  return DecodedImage{.picture = WithoutIdleChannels(ShrinkRaw(raw, shrink)),
                      .width = raw.width,
                      .height = raw.height,
                      .lossless = std::max(raw.width, raw.height) <= kPictureSide,
                      .format = NameOf(Format::kPnm)};
}

StatusOr<DecodedImage> DecodeAnyFormat(std::string_view file, const Target& target) {
  ASSIGN_OR_RETURN(const std::optional<Format> format, FormatOf(file));
  ASSIGN_OR_RETURN(const Preflight preflight, RunPreflight(file, *format));
  if (preflight.rewritten) file = *preflight.rewritten;
  if ((preflight.is_bare || preflight.raw) && !target.region && !target.scene_side) {
    std::optional<DecodedImage> decoded =
        preflight.raw ? DecodeRaw(*preflight.raw) : DecodeBare(file, *format, preflight);
    if (decoded) return *std::move(decoded);
  }
  // Many a JPEG draws a harmless warning, so one that does gets a second, closer look.
  StatusOr<DecodedImage> decoded = UnreadableError(*format);
  for (bool strict = format == Format::kJpeg && !preflight.lacks_end;; strict = false) {
    const auto decode = [&] { decoded = DecodeAs(file, *format, preflight, strict, target); };
    if (LoadVipsModule().Try(decode) || !strict) return decoded;
  }
}

StatusOr<Shape> ShapeOf(const Loader& loader, Format format) {
  RETURN_IF_ERROR(CheckSize(loader.size(), format));
  Shape shape{static_cast<int>(loader.size().width), static_cast<int>(loader.size().height),
              loader.orientation()};
  if (loader.IsSideways()) std::swap(shape.width, shape.height);
  return shape;
}

}  // namespace

StatusOr<DecodedImage> DecodeImage(std::string_view file, const std::optional<Region>& region) {
  ASSIGN_OR_RETURN(DecodedImage image, DecodeAnyFormat(file, {.region = region}));
  ShrinkToPictureSide(image);
  return image;
}

StatusOr<DecodedImage> DecodeUnshrunk(std::string_view file) { return DecodeAnyFormat(file, {}); }

void ShrinkToPictureSide(DecodedImage& image) {
  const Picture& picture = image.picture;
  if (std::max(picture.width, picture.height) <= kPictureSide) return;
  Picture shrunk = ResizeToFit(picture, kPictureSide);
  if (!picture.opacity.empty())
    shrunk.opacity = ResizeToFit(OpacityOf(picture), kPictureSide).pixels;
  image.detail = std::exchange(image.picture, std::move(shrunk));
}

StatusOr<DecodedImage> DecodeScene(std::string_view file, const std::function<int(int)>& side_for) {
  return DecodeAnyFormat(file, {.scene_side = side_for});
}

StatusOr<Shape> ReadShape(std::string_view file) {
  ASSIGN_OR_RETURN(const Format format, FormatOf(file));
  ASSIGN_OR_RETURN(const Preflight preflight, RunPreflight(file, format));
  if (preflight.rewritten) file = *preflight.rewritten;
  const VipsModule& vips = LoadVipsModule();
  StatusOr<Shape> shape = UnreadableError(format);
  vips.Try([&] { shape = ShapeOf(*vips.Open(file, format, /*strict=*/false), format); });
  return shape;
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
