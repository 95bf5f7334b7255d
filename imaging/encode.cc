#include "imaging/encode.h"

#include <optional>
#include <utility>

#include "core/image/resize.h"
#include "imaging/bare.h"
#include "imaging/decode.h"
#include "imaging/vips_module.h"

namespace bocage::imaging {
namespace {

constexpr size_t kMaxExactBytes = 65536;
constexpr int kPackedQuality = 95;
constexpr int kThumbnailQuality = 80;
constexpr int kDrawingQuality = 90;
// No JPEG starts with these.
constexpr char kExactTag = 'X';
constexpr char kTransparentTag = 'T';

std::string PackPixels(const Picture& picture) {
  if (picture.pixels.size() > kMaxExactBytes) return EncodeJpeg(picture, kPackedQuality);
  return kExactTag + Encode(picture);
}

StatusOr<Picture> UnpackPixels(std::string_view packed) {
  if (packed.starts_with(kExactTag)) return Decode<Picture>(packed.substr(1), "stored picture");
  if (std::optional<Picture> picture = DecodeJpeg(packed, kMaxSceneSide))
    return *std::move(picture);
  return Error(Code::kDataLoss, "the stored picture is damaged or cut short");
}

}  // namespace

std::string EncodePng(const Picture& picture) { return LoadVipsModule().EncodePng(picture); }

std::string EncodeThumbnail(const Picture& picture, int longer_side) {
  return EncodeJpeg(ResizeToFit(picture, longer_side), kThumbnailQuality);
}

std::string EncodeDrawing(const Picture& picture) { return EncodeJpeg(picture, kDrawingQuality); }

std::string PackPicture(const Picture& picture) {
  if (picture.opacity.empty()) return PackPixels(picture);
  ByteWriter writer;
  writer.Put(kTransparentTag);
  writer.PutString(PackPixels(OpacityOf(picture)));
  writer.PutString(PackPixels(picture));
  return std::move(writer).Take();
}

StatusOr<Picture> UnpackPicture(std::string_view packed) {
  if (!packed.starts_with(kTransparentTag)) return UnpackPixels(packed);
  ByteReader reader(packed.substr(1));
  ASSIGN_OR_RETURN(Picture opacity, UnpackPixels(reader.GetString()));
  ASSIGN_OR_RETURN(Picture picture, UnpackPixels(reader.GetString()));
  reader.Require(opacity.width == picture.width && opacity.height == picture.height &&
                 opacity.channels == 1);
  RETURN_IF_ERROR(reader.Finish("stored picture"));
  picture.opacity = std::move(opacity.pixels);
  return picture;
}

}  // namespace bocage::imaging
