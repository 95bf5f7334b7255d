#include "core/detection/tally.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/detection/tally.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bocage::detection::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ln = lanes::HWY_NAMESPACE;

template <typename Sum, typename Total>
HWY_INLINE void Spread(const Sum* stamp, int column, int row, Tally<Total>& tally) {
  for (int y = 0; y < kStampSide; ++y) {
    Total* __restrict totals = &tally.values[(row + y) * tally.stride + column];
    for (int x = 0; x < kStampSide; ++x) totals[x] += stamp[y * kStampSide + x];
  }
}

// `load` reads one vector of a stamp. A cell's stamps are summed in registers, half of a stamp at a
// time if need be, and only their sum is spread over the tally's rows.
template <typename Total, int kAtOnce, typename D, typename Weight, typename Load>
HWY_INLINE Tally<Total> SumStamps(D d, const Level& level, const Weight* stamps, Load load) {
  constexpr int kLanes = hn::MaxLanes(D());
  constexpr int kVectors = kAtOnce / kLanes;
  static_assert(kStampArea % kAtOnce == 0 && kAtOnce % kLanes == 0);
  Tally<Total> tally(level);
  alignas(64) hn::TFromD<D> sum[kStampArea];
  for (int row = 0; row < level.rows; ++row) {
    for (int column = 0; column < level.columns; ++column) {
      for (int first = 0; first < kStampArea; first += kAtOnce) {
        hn::Vec<D> sums[kVectors];
        for (auto& part : sums) part = hn::Zero(d);
        for (const int leaf : level.LeavesAt(column, row)) {
          const Weight* stamp = stamps + leaf * kStampArea + first;
          for (int k = 0; k < kVectors; ++k) sums[k] = hn::Add(sums[k], load(stamp + k * kLanes));
        }
        for (int k = 0; k < kVectors; ++k) hn::Store(sums[k], d, sum + first + k * kLanes);
      }
      Spread(sum, column, row, tally);
    }
  }
  return tally;
}

Tally<int32_t> CountRoundedVotes(const Level& level, const int8_t* stamps) {
  const hn::CappedTag<int16_t, 16> d;
  const hn::Rebind<int8_t, decltype(d)> bytes;
  return SumStamps<int32_t, kStampArea>(d, level, stamps, [&](const int8_t* weights) HWY_ATTR {
    return hn::PromoteTo(d, hn::LoadU(bytes, weights));
  });
}

Tally<float> CountExactVotes(const Level& level, const float* stamps) {
  const hn::CappedTag<float, 8> d;
  return SumStamps<float, kStampArea / 2>(
      d, level, stamps, [&](const float* weights) HWY_ATTR { return hn::LoadU(d, weights); });
}

void ChangeVotesKernel(const Level& level, const Tally<float>& changes, const float* rates,
                       float* stamps) {
  const hn::CappedTag<float, 16> d;
  alignas(64) float change[kStampArea];
  for (int row = 0; row < level.rows; ++row) {
    for (int column = 0; column < level.columns; ++column) {
      for (int y = 0; y < kStampSide; ++y) {
        std::copy_n(&changes.values[(row + y) * changes.stride + column], kStampSide,
                    change + y * kStampSide);
      }
      for (const int leaf : level.LeavesAt(column, row)) {
        float* stamp = stamps + leaf * kStampArea;
        const auto rate = hn::Set(d, rates[leaf]);
        for (int i = 0; i < kStampArea; i += ln::Step(d)) {
          const auto step = hn::Mul(rate, hn::Load(d, change + i));
          hn::StoreU(hn::Add(hn::LoadU(d, stamp + i), step), d, stamp + i);
        }
      }
    }
  }
}

}  // namespace
}  // namespace bocage::detection::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage::detection {

HWY_EXPORT(CountRoundedVotes);
HWY_EXPORT(CountExactVotes);
HWY_EXPORT(ChangeVotesKernel);

Tally<int32_t> CountVotes(const Level& level, const int8_t* stamps) {
  return HWY_DYNAMIC_DISPATCH(CountRoundedVotes)(level, stamps);
}

Tally<float> CountVotes(const Level& level, const float* stamps) {
  return HWY_DYNAMIC_DISPATCH(CountExactVotes)(level, stamps);
}

void ChangeVotes(const Level& level, const Tally<float>& changes, std::span<const float> rates,
                 float* stamps) {
  HWY_DYNAMIC_DISPATCH(ChangeVotesKernel)(level, changes, rates.data(), stamps);
}

}  // namespace bocage::detection
#endif
