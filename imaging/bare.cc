#include "imaging/bare.h"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

namespace bocage::imaging {
namespace {

using Codec = std::unique_ptr<void, int (*)(tjhandle)>;

int PixelFormat(const Picture& picture) { return picture.channels == 1 ? TJPF_GRAY : TJPF_RGB; }

}  // namespace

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

std::optional<Picture> DecodeJpeg(std::string_view jpeg, int max_side) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(jpeg.data());
  const Codec codec(tjInitDecompress(), tjDestroy);
  int width = 0;
  int height = 0;
  int sampling = 0;
  int colours = 0;
  if (tjDecompressHeader3(codec.get(), bytes, jpeg.size(), &width, &height, &sampling, &colours) !=
          0 ||
      width == 0 || std::max(width, height) > max_side ||
      (colours != TJCS_GRAY && colours != TJCS_YCbCr)) {
    return std::nullopt;
  }
  Picture picture(width, height, colours == TJCS_GRAY ? 1 : 3);
  if (tjDecompress2(codec.get(), bytes, jpeg.size(), picture.Row(0), width, 0, height,
                    PixelFormat(picture), TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING) != 0) {
    return std::nullopt;
  }
  return picture;
}

std::optional<Picture> DecodePng(std::string_view png, int max_side) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&image, png_image_free);
  if (png_image_begin_read_from_memory(&image, png.data(), png.size()) == 0 ||
      std::cmp_greater(std::max(image.width, image.height), max_side) ||
      (image.format != PNG_FORMAT_GRAY && image.format != PNG_FORMAT_RGB)) {
    return std::nullopt;
  }
  Picture picture(static_cast<int>(image.width), static_cast<int>(image.height),
                  image.format == PNG_FORMAT_GRAY ? 1 : 3);
  if (png_image_finish_read(&image, nullptr, picture.Row(0), 0, nullptr) == 0 ||
      image.warning_or_error != 0) {
    return std::nullopt;
  }
  return picture;
}

}  // namespace bocage::imaging
