#include "core/learning/shots.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#define HWY_TARGET_INCLUDE "core/learning/shots.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage)

// Gives each code its least distance from the other side's codes, in the upper half, with that
// code's index in the lower. Neither side is empty.
void FindNearestCodesKernel(std::span<const uint64_t> a, std::span<const uint64_t> b,
                            std::vector<uint32_t>& of_a, std::vector<uint32_t>& of_b) {
  const hn::ScalableTag<uint32_t> d;
  const size_t step = hn::Lanes(d);
  // The last vector is filled with copies of the last code, which lose the tie with it.
  const size_t size = hwy::RoundUpTo(b.size(), step);
  std::vector<uint32_t> lows(size);
  std::vector<uint32_t> highs(size);
  for (size_t j = 0; j < size; ++j) {
    const uint64_t code = b[std::min(j, b.size() - 1)];
    lows[j] = static_cast<uint32_t>(code);
    highs[j] = static_cast<uint32_t>(code >> 32);
  }
  of_a.resize(a.size());
  of_b.assign(size, UINT32_MAX);
  for (uint32_t i = 0; i < a.size(); ++i) {
    const auto low = hn::Set(d, static_cast<uint32_t>(a[i]));
    const auto high = hn::Set(d, static_cast<uint32_t>(a[i] >> 32));
    auto indices = hn::Iota(d, 0);
    auto nearest = hn::Set(d, UINT32_MAX);
    for (size_t j = 0; j < size; j += step) {
      const auto distances =
          hn::ShiftLeft<16>(hn::Add(hn::PopulationCount(hn::Xor(hn::LoadU(d, &lows[j]), low)),
                                    hn::PopulationCount(hn::Xor(hn::LoadU(d, &highs[j]), high))));
      nearest = hn::Min(nearest, hn::Or(distances, indices));
      hn::StoreU(hn::Min(hn::LoadU(d, &of_b[j]), hn::Or(distances, hn::Set(d, i))), d, &of_b[j]);
      indices = hn::Add(indices, hn::Set(d, step));
    }
    of_a[i] = hn::GetLane(hn::MinOfLanes(d, nearest));
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage {
namespace {

using Complex = std::complex<float>;

constexpr size_t kMaxPoints = 256;
constexpr size_t kNeighbours = 4;
constexpr int kMaxCodeDistance = 18;
constexpr size_t kMaxSeeds = 24;
// Agreeing points must lie in this many cells of a square grid, in each picture.
constexpr int kGridSide = 6;
constexpr int kMinCells = 8;

struct PointMatch {
  int distance;
  Complex from;
  Complex to;
  Complex factor;  // The turn and scale that it implies.
};

// Closest first.
std::vector<PointMatch> MatchPoints(const ScenePoints& a, const ScenePoints& b) {
  std::vector<PointMatch> matches;
  for (const auto& [i, j, distance] : MatchCodes(a.codes, b.codes, kMaxCodeDistance)) {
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

std::vector<CodeMatch> MatchCodes(std::span<const keypoints::BinaryCode> a,
                                  std::span<const keypoints::BinaryCode> b, int max_distance) {
  if (a.empty() || b.empty()) return {};
  std::vector<uint32_t> of_a;
  std::vector<uint32_t> of_b;
  BOCAGE_DISPATCH(FindNearestCodesKernel)(a, b, of_a, of_b);
  std::vector<CodeMatch> matches;
  for (size_t i = 0; i < a.size(); ++i) {
    const size_t j = of_a[i] & UINT16_MAX;
    const auto distance = static_cast<int>(of_a[i] >> 16);
    if (distance <= max_distance && (of_b[j] & UINT16_MAX) == i)
      matches.push_back({i, j, distance});
  }
  return matches;
}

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
