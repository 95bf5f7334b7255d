#include "core/similar/canvas.h"

#include <algorithm>
#include <vector>

namespace bocage::similar {
namespace {

constexpr int kWhole = 256;

// A new pixel lies between two old ones.
struct Blend {
  uint8_t Of(uint8_t at_first, uint8_t at_second) const {
    const uint16_t sum = at_first * (kWhole - share) + at_second * share + kWhole / 2;
    return sum / kWhole;
  }

  int first;
  int second;
  uint16_t share;  // The second's, out of kWhole.
};

Blend BlendAt(int index, int old_size, int new_size) {
  const int64_t centre = int64_t{2 * index + 1} * old_size * kWhole / (2 * new_size);
  const int place = static_cast<int>(std::max<int64_t>(centre - kWhole / 2, 0));
  return {place / kWhole, std::min(place / kWhole + 1, old_size - 1),
          static_cast<uint16_t>(place % kWhole)};
}

Picture StretchRows(const Picture& picture, int width) {
  const int channels = picture.channels;
  std::vector<Blend> blends;
  for (int x = 0; x < width; ++x) {
    const Blend blend = BlendAt(x, picture.width, width);
    for (int c = 0; c < channels; ++c) {
      blends.push_back({blend.first * channels + c, blend.second * channels + c, blend.share});
    }
  }
  Picture stretched(width, picture.height, channels);
  for (int y = 0; y < picture.height; ++y) {
    const uint8_t* from = picture.Row(y);
    std::ranges::transform(blends, stretched.Row(y), [from](const Blend& blend) {
      return blend.Of(from[blend.first], from[blend.second]);
    });
  }
  return stretched;
}

void StretchColumns(const Picture& picture, int height, Picture& stretched) {
  stretched.Reshape(picture.width, height, picture.channels);
  for (int y = 0; y < height; ++y) {
    const Blend blend = BlendAt(y, picture.height, height);
    std::transform(picture.Row(blend.first), picture.Row(blend.first + 1),
                   picture.Row(blend.second), stretched.Row(y),
                   [blend](uint8_t above, uint8_t below) { return blend.Of(above, below); });
  }
}

}  // namespace

void ToCanvas(const Picture& picture, Picture& canvas) {
  // The shapes change at 6:5, which few pictures have.
  const auto side = [](int own, int other) {
    if (5 * own > 6 * other) return kLongestCanvasSide;
    return 5 * other > 6 * own ? 256 : 320;
  };
  const int width = side(picture.width, picture.height);
  const int height = side(picture.height, picture.width);
  if (picture.width != width) {
    StretchColumns(StretchRows(picture, width), height, canvas);
  } else if (picture.height != height) {
    StretchColumns(picture, height, canvas);
  } else {
    canvas = picture;
  }
}

}  // namespace bocage::similar
