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

void AverageChroma(const Picture& picture, int width, int height, Source& source) {
  source.chroma_width = width;
  source.chroma_height = height;
  source.chroma.clear();
  if (picture.channels == 1) return;
  thread_local std::vector<uint16_t> column_sums;
  for (int y = 0; y < height; ++y) {
    const int top = y * picture.height / height;
    const int rows = std::max(1, (y + 1) * picture.height / height - top);
    column_sums.assign(3 * picture.width, 0);
    for (int row = top; row < top + rows; ++row) {
      std::transform(column_sums.begin(), column_sums.end(), picture.Row(row), column_sums.begin(),
                     std::plus());
    }
    for (int x = 0; x < width; ++x) {
      const int left = x * picture.width / width;
      const int columns = std::max(1, (x + 1) * picture.width / width - left);
      std::array<int, 3> sum{};
      for (int column = left; column < left + columns; ++column) {
        for (int c = 0; c < 3; ++c) sum[c] += column_sums[3 * column + c];
      }
      const int area = rows * columns;
      source.chroma.push_back(Chroma::Of(sum[0] / area, sum[1] / area, sum[2] / area));
    }
  }
}

void CopyLevels(const Picture& levels, Source& source) {
  source.width = levels.width;
  source.height = levels.height;
  source.grey.resize(levels.pixels.size() + levels.width + 4);
  std::ranges::copy(levels.pixels, source.grey.begin());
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
  AverageChroma(picture, kChromaSide, kChromaSide, *this);
  thread_local Picture levels;
  thread_local Picture shrunk;
  ToGrey(picture, levels);
  while (levels.width > kLongestSide || levels.height > kLongestSide) {
    Shrink(levels, levels.width > kLongestSide, levels.height > kLongestSide, shrunk);
    std::swap(levels, shrunk);
  }
  CopyLevels(levels, *this);
}

Source Source::Unshrunk(const Picture& picture, int chroma_step) {
  Source source;
  AverageChroma(picture, std::max(1, picture.width / chroma_step),
                std::max(1, picture.height / chroma_step), source);
  picture.channels == 1 ? CopyLevels(picture, source) : CopyLevels(ToGrey(picture), source);
  return source;
}

}  // namespace bocage::anchored
