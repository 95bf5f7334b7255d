#include "core/learning/shots.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#define HWY_TARGET_INCLUDE "core/learning/shots.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage)

// Lowers each code's entry to its least distance from the other side's codes, in the upper half,
// with that code's index in the lower. The targets differ only in having a popcount instruction.
void FindNearestCodesKernel(std::span<const uint64_t> a, std::span<const uint64_t> b,
                            uint32_t* HWY_RESTRICT of_a, uint32_t* HWY_RESTRICT of_b) {
  for (uint32_t i = 0; i < a.size(); ++i) {
    for (uint32_t j = 0; j < b.size(); ++j) {
      const auto distance = static_cast<uint32_t>(hwy::PopCount(a[i] ^ b[j])) << 16;
      of_a[i] = std::min(of_a[i], distance | j);
      of_b[j] = std::min(of_b[j], distance | i);
    }
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage {
namespace {

using Complex = std::complex<float>;

constexpr size_t kMaxPoints = 256;
constexpr size_t kNeighbours = 4;
constexpr uint32_t kMaxCodeDistance = 18;
constexpr size_t kMaxSeeds = 24;
// Agreeing points must lie in this many cells of a square grid, in each picture.
constexpr int kGridSide = 6;
constexpr int kMinCells = 8;

struct PointMatch {
  uint32_t distance;
  Complex from;
  Complex to;
  Complex factor;  // The turn and scale that it implies.
};

// The pairs of points that are each other's nearest, closest first.
std::vector<PointMatch> MatchPoints(const ScenePoints& a, const ScenePoints& b) {
  std::vector<uint32_t> of_a(a.codes.size(), UINT32_MAX);
  std::vector<uint32_t> of_b(b.codes.size(), UINT32_MAX);
  BOCAGE_DISPATCH(FindNearestCodesKernel)(a.codes, b.codes, of_a.data(), of_b.data());
  std::vector<PointMatch> matches;
  for (size_t i = 0; i < of_a.size(); ++i) {
    const uint32_t distance = of_a[i] >> 16;
    const uint32_t j = of_a[i] & UINT16_MAX;
    if (distance > kMaxCodeDistance || (of_b[j] & UINT16_MAX) != i) continue;
    const keypoints::Frame& from = a.frames[i];
    const keypoints::Frame& to = b.frames[j];
    matches.push_back({distance, from.centre, to.centre,
                       to.axis * std::conj(from.axis) / SquaredLength(from.axis)});
  }
  std::ranges::stable_sort(matches, {}, &PointMatch::distance);
  return matches;
}

uint64_t CellOf(Complex point, Complex size) {
  const auto index = [](float place, float length) {
    return static_cast<int>(std::clamp(place / length * kGridSide, 0.0F, kGridSide - 1.0F));
  };
  return uint64_t{1} << (index(point.imag(), size.imag()) * kGridSide +
                         index(point.real(), size.real()));
}

// Perspective and parallax move points the more, the further they lie from the seed.
bool Agree(const PointMatch& seed, const PointMatch& match, float side) {
  const Complex step = match.to - seed.to;
  const Complex expected = (match.from - seed.from) * (match.factor + seed.factor) / 2.0F;
  return SquaredLength(match.factor - seed.factor) <= 0.12F * SquaredLength(seed.factor) &&
         SquaredLength(expected - step) <= 0.0003F * side * side + 0.03F * SquaredLength(step);
}

}  // namespace

ScenePoints::ScenePoints(const keypoints::Keypoints& keypoints) : size(keypoints.size()) {
  for (const auto& point : keypoints.points[keypoints::kPlain] | std::views::take(kMaxPoints)) {
    codes.push_back(point.code);
    frames.push_back(point.frame());
  }
}

bool ShowOneScene(const ScenePoints& a, const ScenePoints& b) {
  const std::vector<PointMatch> matches = MatchPoints(a, b);
  const float side = std::max(b.size.real(), b.size.imag());
  return std::ranges::any_of(matches | std::views::take(kMaxSeeds), [&](const PointMatch& seed) {
    uint64_t cells_of_a = 0;
    uint64_t cells_of_b = 0;
    for (const PointMatch& match : matches) {
      if (!Agree(seed, match, side)) continue;
      cells_of_a |= CellOf(match.from, a.size);
      cells_of_b |= CellOf(match.to, b.size);
    }
    return std::min(std::popcount(cells_of_a), std::popcount(cells_of_b)) >= kMinCells;
  });
}

std::vector<int> FindShots(std::span<const similar::Vector> vectors,
                           std::span<const ScenePoints> points, int picture) {
  std::vector<uint32_t> distances(vectors.size());
  similar::MeasureDistances(vectors[picture], vectors, distances.data());
  distances[picture] = UINT32_MAX;
  std::vector<int> nearest(std::min(kNeighbours, vectors.size() - 1));
  const auto rank = [&](int other) { return std::pair(distances[other], other); };
  std::ranges::partial_sort_copy(std::views::iota(0, static_cast<int>(vectors.size())), nearest, {},
                                 rank, rank);
  std::erase_if(nearest, [&](int other) { return !ShowOneScene(points[picture], points[other]); });
  return nearest;
}

}  // namespace bocage
#endif
