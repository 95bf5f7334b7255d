#include "core/features/keypoints/code.h"

#include <algorithm>
#include <cmath>

#define HWY_TARGET_INCLUDE "core/features/keypoints/code.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::keypoints)

BitOdds ProjectKernel(const Projection& projection, const Harmonics& harmonics) {
  constexpr int kHalf = kCodeBits / 2;
  const hn::CappedTag<float, kHalf / 2> d;
  const int step = ln::Step(d);
  BitOdds odds;
  // Four sums at a time, so that none waits for another.
  for (int first = 0; first < kHalf; first += 2 * step) {
    const float* bias = &projection.back()[first];
    hn::Vec<decltype(d)> sums[2][2] = {{hn::LoadU(d, bias), hn::LoadU(d, bias + step)},
                                       {hn::Zero(d), hn::Zero(d)}};
#pragma GCC unroll 16
    for (int term = 0; term < kTerms; ++term) {
#pragma GCC unroll 64
      for (int series = 0; series < kSeries; ++series) {
        const auto value = hn::Set(d, harmonics[term][series]);
        const float* weights = &projection[term * kSeries + series][first];
        auto& [low, high] = sums[IsOdd(term, series) ? 1 : 0];
        low = hn::Add(low, hn::Mul(value, hn::LoadU(d, weights)));
        high = hn::Add(high, hn::Mul(value, hn::LoadU(d, weights + step)));
      }
    }
    hn::StoreInterleaved2(sums[1][0], sums[0][0], d, &odds[2 * first]);
    hn::StoreInterleaved2(sums[1][1], sums[0][1], d, &odds[2 * (first + step)]);
  }
  return odds;
}

// The signs, and for each weight above 0 the bits that have at least that.
std::array<BinaryCode, 4> QuantiseKernel(const BitOdds& odds) {
  const hn::CappedTag<float, 16> d;
  std::array<BinaryCode, 4> planes{};
  for (int first = 0; first < kCodeBits; first += ln::Step(d)) {
    const auto values = hn::LoadU(d, &odds[first]);
    planes[0] |= ln::BitsOf(d, hn::Gt(values, hn::Zero(d))) << first;
    for (int weight = 1; weight <= 3; ++weight) {
      const auto least = hn::Set(d, (static_cast<float>(weight) - 0.5F) * kOddsPerWeight);
      planes[weight] |= ln::BitsOf(d, hn::Ge(hn::Abs(values), least)) << first;
    }
  }
  return planes;
}

// Its runs are too short for vectors. It is a kernel for the sake of the instruction that counts
// bits, which the oldest processors lack.
void ListLikeKernel(const WeightedCode* codes, uint32_t begin, uint32_t end, BinaryCode other,
                    float least, std::vector<LikeCode>& found) {
  for (uint32_t i = begin; i < end; ++i) {
    const float likeness = codes[i].Likeness(codes[i].Distance(other));
    if (likeness > least) found.push_back({i, likeness});
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::keypoints {
namespace {

WeightedCode WithWeights(BinaryCode code, BinaryCode ones, BinaryCode twos) {
  const int sum = std::popcount(ones) + 2 * std::popcount(twos);
  const int squares =
      std::popcount(ones) + 4 * std::popcount(twos) + 4 * std::popcount(ones & twos);
  const float deviation = std::sqrt(static_cast<float>(std::max(squares, 1)));
  return {code, ones, twos, static_cast<float>(sum) / deviation, 2 / deviation};
}

}  // namespace

BitOdds Project(const Harmonics& harmonics) {
  alignas(64) static const Projection kProjection = [] {
    Projection projection;
    for (int row = 0; row < kProjectionRows; ++row) {
      std::ranges::transform(kProjectionTable[row], projection[row].begin(), [](int16_t steps) {
        return static_cast<float>(steps) / kProjectionSteps;
      });
    }
    return projection;
  }();
  return BOCAGE_DISPATCH(ProjectKernel)(kProjection, harmonics);
}

void ListLikeCodes(const WeightedCode* codes, uint32_t begin, uint32_t end, BinaryCode other,
                   float least, std::vector<LikeCode>& found) {
  BOCAGE_DISPATCH(ListLikeKernel)(codes, begin, end, other, least, found);
}

WeightedCode WeightedCode::Of(const BitOdds& odds) {
  const auto [code, one, two, three] = BOCAGE_DISPATCH(QuantiseKernel)(odds);
  return WithWeights(code, one ^ two ^ three, two);
}

WeightedCode WeightedCode::Of(BinaryCode code) {
  static const WeightedCode kEven = WithWeights(0, ~BinaryCode{0}, 0);
  return {code, kEven.ones, kEven.twos, kEven.mean, kEven.step};
}

}  // namespace bocage::keypoints
#endif
