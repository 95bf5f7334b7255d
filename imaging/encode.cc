#include "imaging/encode.h"

#include <utility>

#include "imaging/decode.h"
#include "imaging/vips.h"

namespace bocage::imaging {
namespace {

using vips::VImage;

constexpr size_t kMostExactBytes = 65536;
constexpr int kPackedQuality = 95;
constexpr char kExactTag = 'X';  // No JPEG starts with it.

std::string Take(VipsBlob* blob) {
  std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  return bytes;
}

}  // namespace

std::string EncodePng(const Picture& picture) {
  return Take(AsVips(picture).pngsave_buffer(VImage::option()->set("strip", true)));
}

std::string EncodeJpeg(const Picture& picture, int quality) {
  return Take(
      AsVips(picture).jpegsave_buffer(VImage::option()->set("Q", quality)->set("strip", true)));
}

std::string PackPicture(const Picture& picture) {
  if (picture.pixels.size() > kMostExactBytes) return EncodeJpeg(picture, kPackedQuality);
  return kExactTag + Encode(picture);
}

StatusOr<Picture> UnpackPicture(std::string_view packed) {
  if (packed.starts_with(kExactTag)) return Decode<Picture>(packed.substr(1), "stored picture");
  ASSIGN_OR_RETURN(DecodedImage decoded, DecodeImage(packed));
  return std::move(decoded.picture);
}

}  // namespace bocage::imaging
