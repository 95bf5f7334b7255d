#include "core/forest/anchored/source.h"

#include <algorithm>
#include <array>

namespace bocage::anchored {
namespace {

// From 0 to 11, starting at red. `range` is the largest component less the smallest.
int Hue(int red, int green, int blue, int range) {
  const int most = std::max({red, green, blue});
  int sixths = 4 * range + red - green;
  if (most == green) sixths = 2 * range + blue - red;
  if (most == red) sixths = 6 * range + green - blue;
  return 2 * sixths / range % 12;
}

void AverageChroma(const Picture& picture, std::vector<Chroma>& chroma) {
  constexpr int kSide = Source::kChromaSide;
  thread_local std::vector<uint16_t> column_sums;
  for (int y = 0; y < kSide; ++y) {
    const int top = y * picture.height / kSide;
    const int rows = std::max(1, (y + 1) * picture.height / kSide - top);
    column_sums.assign(3 * picture.width, 0);
    for (int row = top; row < top + rows; ++row) {
      std::transform(column_sums.begin(), column_sums.end(), picture.Row(row), column_sums.begin(),
                     std::plus());
    }
    for (int x = 0; x < kSide; ++x) {
      const int left = x * picture.width / kSide;
      const int columns = std::max(1, (x + 1) * picture.width / kSide - left);
      std::array<int, 3> sum{};
      for (int column = left; column < left + columns; ++column) {
        for (int c = 0; c < 3; ++c) sum[c] += column_sums[3 * column + c];
      }
      const int area = rows * columns;
      chroma.push_back(Chroma::Of(sum[0] / area, sum[1] / area, sum[2] / area));
    }
  }
}

}  // namespace

Chroma Chroma::Of(int red, int green, int blue) {
  const int most = std::max({red, green, blue});
  const int range = most - std::min({red, green, blue});
  // The constant keeps the noise of dark pixels from looking colourful.
  const int brightness = red + green + blue + 60;
  Chroma chroma = {
      .redness = static_cast<uint8_t>(std::clamp(128 + 300 * (red - green) / brightness, 0, 255)),
      .yellowness = static_cast<uint8_t>(
          std::clamp(128 + 150 * (red + green - 2 * blue) / brightness, 0, 255))};
  if (most > 30 && 255 * range > 30 * most) {
    chroma.code = 2 * Hue(red, green, blue, range) + int{255 * range > 120 * most};
  }
  return chroma;
}

void Source::Assign(const Picture& picture) {
  chroma.clear();
  if (picture.channels == 3) AverageChroma(picture, chroma);
  thread_local Picture levels;
  thread_local Picture shrunk;
  ToGrey(picture, levels);
  while (levels.width > kLongestSide || levels.height > kLongestSide) {
    Shrink(levels, levels.width > kLongestSide, levels.height > kLongestSide, shrunk);
    std::swap(levels, shrunk);
  }
  width = levels.width;
  height = levels.height;
  grey.resize(levels.pixels.size() + width + 4);
  std::ranges::copy(levels.pixels, grey.begin());
}

}  // namespace bocage::anchored
