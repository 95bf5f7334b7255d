#include "imaging/encode.h"

#include <turbojpeg.h>

#include <memory>
#include <stdexcept>
#include <utility>

#include "core/image/resize.h"
#include "imaging/decode.h"
#include "imaging/vips.h"

namespace bocage::imaging {
namespace {

constexpr size_t kMaxExactBytes = 65536;
constexpr int kPackedQuality = 95;
constexpr int kThumbnailQuality = 80;
constexpr int kDrawingQuality = 90;
// No JPEG starts with these.
constexpr char kExactTag = 'X';
constexpr char kTransparentTag = 'T';

// Our own JPEGs need none of the care that users' files do, and libvips would double their time.
using Codec = std::unique_ptr<void, int (*)(tjhandle)>;

int PixelFormat(const Picture& picture) { return picture.channels == 1 ? TJPF_GRAY : TJPF_RGB; }

std::string EncodeJpeg(const Picture& picture, int quality) {
  const int sampling = picture.channels == 1 ? TJSAMP_GRAY : TJSAMP_420;
  auto size = tjBufSize(picture.width, picture.height, sampling);
  const auto buffer = std::make_unique_for_overwrite<uint8_t[]>(size);
  uint8_t* bytes = buffer.get();
  const Codec codec(tjInitCompress(), tjDestroy);
  if (tjCompress2(codec.get(), picture.Row(0), picture.width, 0, picture.height,
                  PixelFormat(picture), &bytes, &size, sampling, quality,
                  TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) != 0) {
    throw std::runtime_error(tjGetErrorStr2(codec.get()));
  }
  return {bytes, bytes + size};
}

StatusOr<Picture> DecodeJpeg(std::string_view jpeg) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(jpeg.data());
  const Codec codec(tjInitDecompress(), tjDestroy);
  int width = 0;
  int height = 0;
  int sampling = 0;
  if (tjDecompressHeader2(codec.get(), const_cast<uint8_t*>(bytes), jpeg.size(), &width, &height,
                          &sampling) == 0 &&
      width <= kMaxSceneSide && height <= kMaxSceneSide) {
    Picture picture(width, height, sampling == TJSAMP_GRAY ? 1 : 3);
    if (tjDecompress2(codec.get(), bytes, jpeg.size(), picture.Row(0), width, 0, height,
                      PixelFormat(picture), TJFLAG_ACCURATEDCT) == 0) {
      return picture;
    }
  }
  return Error(Code::kDataLoss, "the stored picture is damaged or cut short");
}

std::string PackPixels(const Picture& picture) {
  if (picture.pixels.size() > kMaxExactBytes) return EncodeJpeg(picture, kPackedQuality);
  return kExactTag + Encode(picture);
}

StatusOr<Picture> UnpackPixels(std::string_view packed) {
  if (packed.starts_with(kExactTag)) return Decode<Picture>(packed.substr(1), "stored picture");
  return DecodeJpeg(packed);
}

}  // namespace

std::string EncodePng(const Picture& picture) {
  VipsBlob* blob = AsVips(picture).pngsave_buffer(vips::VImage::option()->set("strip", true));
  std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  return bytes;
}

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
