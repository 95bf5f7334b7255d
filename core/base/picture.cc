#include "core/base/picture.h"

#include <algorithm>

namespace bocage {

void Picture::Write(ByteWriter& writer) const {
  writer.Put(static_cast<uint16_t>(width));
  writer.Put(static_cast<uint16_t>(height));
  writer.Put(static_cast<uint8_t>(channels));
  writer.PutVector(pixels);
}

Picture Picture::Read(ByteReader& reader) {
  Picture picture;
  picture.width = reader.Get<uint16_t>();
  picture.height = reader.Get<uint16_t>();
  picture.channels = reader.Get<uint8_t>();
  picture.pixels = reader.GetVector<uint8_t>();
  reader.Require(picture.channels == 1 || picture.channels == 3);
  reader.Require(!picture.pixels.empty() &&
                 picture.pixels.size() ==
                     static_cast<size_t>(picture.width) * picture.height * picture.channels);
  return picture;
}

Picture OpacityOf(const Picture& picture) {
  Picture opacity(picture.width, picture.height);
  opacity.pixels = picture.opacity;
  return opacity;
}

void Shrink(const Picture& picture, bool halve_width, bool halve_height, Picture& shrunk) {
  const int channels = picture.channels;
  shrunk.Reshape(halve_width ? (picture.width + 1) / 2 : picture.width,
                 halve_height ? (picture.height + 1) / 2 : picture.height, channels);
  const int row_bytes = shrunk.width * channels;
  const int paired_bytes = halve_width ? picture.width / 2 * channels : 0;
  for (int y = 0; y < shrunk.height; ++y) {
    const uint8_t* __restrict above = picture.Row(halve_height ? 2 * y : y);
    const uint8_t* __restrict below =
        picture.Row(halve_height ? std::min(2 * y + 1, picture.height - 1) : y);
    uint8_t* __restrict out = shrunk.Row(y);
    // A constant count of channels lets the compiler vectorise.
    const auto pair_up = [&]<int kChannels>() {
      for (int i = 0; i < paired_bytes; i += kChannels) {
        for (int c = 0; c < kChannels; ++c) {
          const int left = 2 * i + c;
          out[i + c] =
              (above[left] + above[left + kChannels] + below[left] + below[left + kChannels] + 2) /
              4;
        }
      }
    };
    channels == 1 ? pair_up.template operator()<1>() : pair_up.template operator()<3>();
    for (int i = paired_bytes; i < row_bytes; ++i) {
      out[i] = (above[paired_bytes + i] + below[paired_bytes + i] + 1) / 2;
    }
  }
}

bool IsBlank(const Picture& picture) {
  // Means of blocks, so that noise averages out and a small mark does not.
  constexpr int kBlock = 4;
  constexpr int kMostSpread = 4;
  const int columns = std::min(kBlock, picture.width);
  const int rows = std::min(kBlock, picture.height);
  for (int channel = 0; channel < picture.channels; ++channel) {
    int darkest = 255 * rows * columns;
    int lightest = 0;
    for (int top = 0; top + rows <= picture.height; top += rows) {
      for (int left = 0; left + columns <= picture.width; left += columns) {
        int sum = 0;
        for (int i = 0; i < rows * columns; ++i) {
          sum += picture.Row(top + i / columns)[(left + i % columns) * picture.channels + channel];
        }
        darkest = std::min(darkest, sum);
        lightest = std::max(lightest, sum);
        if (lightest - darkest > kMostSpread * rows * columns) return false;
      }
    }
  }
  return true;
}

}  // namespace bocage
