#include "imaging/bare.h"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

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

Picture ShrinkRaw(const RawPixels& raw, int factor) {
  const int channels = raw.channels;
  const auto* samples = reinterpret_cast<const uint8_t*>(raw.samples.data());
  Picture picture((raw.width + factor / 2) / factor, (raw.height + factor / 2) / factor, channels);
  if (factor == 1) {
    std::copy_n(samples, picture.pixels.size(), picture.Row(0));
    return picture;
  }
  // Adding a half keeps each product clear of a whole number, so that it is cut as a quotient is.
  const auto mean = [inverse = 1.0F / static_cast<float>(factor),
                     offset = static_cast<float>(factor >> 1) + 0.5F](int sum) {
    return static_cast<int>((static_cast<float>(sum) + offset) * inverse);
  };
  const size_t row_size = size_t{1} * raw.width * channels;
  const size_t square = size_t{1} * factor * channels;
  std::vector<uint16_t> down(row_size + square);  // The last pixel is repeated past the edge.
  std::vector<uint16_t> across(picture.width * square);
  for (int y = 0; y < picture.height; ++y) {
    std::ranges::fill(down, 0);
    for (int i = 0; i < factor; ++i) {
      const uint8_t* row = samples + std::min(y * factor + i, raw.height - 1) * row_size;
      for (size_t x = 0; x < row_size; ++x) down[x] += row[x];
    }
    for (size_t x = 0; x < row_size; ++x) down[x] = mean(down[x]);
    for (size_t x = row_size; x < down.size(); ++x) down[x] = down[x - channels];
    // Every pixel gets a sum, as such loops are vectorised, though one in `factor` is used.
    const size_t summed = across.size() - square + channels;
    std::copy_n(down.begin(), summed, across.begin());
    for (size_t shift = channels; shift < square; shift += channels) {
      for (size_t x = 0; x < summed; ++x) across[x] += down[x + shift];
    }
    uint8_t* out = picture.Row(y);
    for (size_t x = 0; x < across.size(); x += square) {
      for (int channel = 0; channel < channels; ++channel) *out++ = mean(across[x + channel]);
    }
  }
  return picture;
}

}  // namespace bocage::imaging
