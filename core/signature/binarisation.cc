#include "core/signature/binarisation.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace bocage {
namespace {

constexpr int kPyramidLevels = 6;
constexpr int kRounds = 7;
// Below this, a peak is rounding noise.
constexpr float kLeastContrast = 0.005F;

using Pyramid = std::array<Plane, kPyramidLevels>;

void Load(const Picture& grey, Plane& plane) {
  plane.Resize(grey.width, grey.height);
  for (int y = 0; y < grey.height; ++y) {
    std::transform(grey.Row(y), grey.Row(y) + grey.width, plane.Row(y),
                   [](uint8_t level) { return static_cast<float>(level) * (1.0F / 255); });
  }
}

Picture Threshold(const Plane& plane) {
  Picture binary(plane.width(), plane.height());
  for (int y = 0; y < binary.height; ++y) {
    std::transform(plane.Row(y), plane.Row(y) + binary.width, binary.Row(y),
                   [](float tone) -> uint8_t { return tone > 0.5F ? 255 : 0; });
  }
  return binary;
}

// A radix sort: it is stable, so ties stay in reading order, and positive floats sort as their
// bits.
void SortByFallingContrast(std::vector<Peak>& points) {
  std::vector<Peak> sorted(points.size());
  for (int shift = 0; shift < 32; shift += 8) {
    const auto digit = [shift](Peak peak) {
      return (~std::bit_cast<uint32_t>(peak.contrast) >> shift) & 255;
    };
    std::array<uint32_t, 256> next{};
    for (const Peak peak : points) ++next[digit(peak)];
    uint32_t start = 0;
    for (uint32_t& count : next) start += std::exchange(count, start);
    for (const Peak peak : points) sorted[next[digit(peak)]++] = peak;
    points.swap(sorted);
  }
}

std::vector<Peak> FindPoints(const Plane& fine, const Plane& coarse, Plane& contrast) {
  std::vector<Peak> points;
  MeasureContrast(fine, coarse, contrast);
  FindPeaks(contrast, kLeastContrast, points);
  SortByFallingContrast(points);
  points.resize(std::min<size_t>(points.size(), kMostPoints));
  return points;
}

}  // namespace

std::array<BinarisedLevel, kSignatureLevels> Binarise(const Picture& grey) {
  thread_local Pyramid pyramid;
  thread_local Pyramid rebuilt;
  std::array<BinarisedLevel, kSignatureLevels> levels;
  Load(grey, rebuilt[0]);
  for (int round = 0; round < kRounds; ++round) {
    std::swap(pyramid[0], rebuilt[0]);
    for (int k = 1; k < kPyramidLevels; ++k) Reduce(pyramid[k - 1], pyramid[k]);
    for (int k = 0; round == 0 && k < kSignatureLevels; ++k) {
      levels[k].points = FindPoints(pyramid[k], pyramid[k + 1], rebuilt[k]);
    }
    rebuilt.back() = pyramid.back();
    for (int k = kPyramidLevels - 2; k >= 0; --k) {
      Enhance(pyramid[k], pyramid[k + 1], rebuilt[k + 1], rebuilt[k]);
    }
  }
  for (int k = 0; k < kSignatureLevels; ++k) levels[k].binary = Threshold(rebuilt[k]);
  return levels;
}

}  // namespace bocage
