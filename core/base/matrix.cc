#include "core/base/matrix.h"

#include <algorithm>
#include <cstring>

#define HWY_TARGET_INCLUDE "core/base/matrix.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage)
using Ints = hn::CappedTag<int32_t, PackedMatrix::kPanel / 2>;
using Sums = hn::Vec<Ints>;

// In each lane, the dot product of `pair` with one of `pairs`.
HWY_INLINE Sums PairProducts(const int16_t* pair, const int16_t* pairs) {
  const Ints d;
#if HWY_TARGET == HWY_SCALAR
  return hn::Add(hn::Set(d, pair[0] * pairs[0]), hn::Set(d, pair[1] * pairs[1]));
#else
  const hn::Repartition<int16_t, Ints> shorts;
  int32_t both = 0;
  std::memcpy(&both, pair, sizeof both);
  Sums others = hn::Zero(d);
  const Sums some = hn::ReorderWidenMulAccumulate(d, hn::BitCast(shorts, hn::Set(d, both)),
                                                  hn::LoadU(shorts, pairs), hn::Zero(d), others);
  return hn::RearrangeToOddPlusEven(some, others);
#endif
}

HWY_INLINE void AddPairs(const int16_t* pair, const int16_t* pairs, Sums& left, Sums& right) {
  left = hn::Add(left, PairProducts(pair, pairs));
  right = hn::Add(right, PairProducts(pair, pairs + 2 * ln::Step(Ints())));
}

HWY_INLINE void StoreBoth(Sums left, Sums right, int32_t* to) {
  hn::StoreU(left, Ints(), to);
  hn::StoreU(right, Ints(), to + ln::Step(Ints()));
}

// Four rows by two vectors at a time, so that each load serves several sums.
void MultiplyKernel(const int16_t* left, int count, size_t stride, const PackedMatrix& right,
                    int32_t* product) {
  constexpr int kPanel = PackedMatrix::kPanel;
  const int depth = right.rows();
  const int columns = right.columns();
  for (int column = 0; column < columns; column += 2 * ln::Step(Ints())) {
    const int16_t* panel = right.Panel(column - column % kPanel) + 2 * (column % kPanel);
    for (int first = 0; first < count; first += 4) {
      // The last row stands in for those past the end.
      const auto row = [&](int i) -> size_t { return std::min(first + i, count - 1); };
      const Sums zero = hn::Zero(Ints());
      // NOLINTNEXTLINE(readability-isolate-declaration)
      Sums a0 = zero, a1 = zero, b0 = zero, b1 = zero, c0 = zero, c1 = zero, d0 = zero, d1 = zero;
      for (int k = 0; k < depth; k += 2) {
        AddPairs(left + row(0) * stride + k, panel + k * kPanel, a0, a1);
        AddPairs(left + row(1) * stride + k, panel + k * kPanel, b0, b1);
        AddPairs(left + row(2) * stride + k, panel + k * kPanel, c0, c1);
        AddPairs(left + row(3) * stride + k, panel + k * kPanel, d0, d1);
      }
      StoreBoth(a0, a1, product + row(0) * columns + column);
      StoreBoth(b0, b1, product + row(1) * columns + column);
      StoreBoth(c0, c1, product + row(2) * columns + column);
      StoreBoth(d0, d1, product + row(3) * columns + column);
    }
  }
}

int32_t DotKernel(std::span<const int16_t> a, const int8_t* b) {
  const hn::CappedTag<int16_t, PackedMatrix::kPanel> shorts;
  const hn::Rebind<int8_t, decltype(shorts)> bytes;
  Sums sums = hn::Zero(Ints());
  Sums other_sums = hn::Zero(Ints());
  for (size_t i = 0; i < a.size(); i += hn::Lanes(shorts)) {
    sums = hn::ReorderWidenMulAccumulate(Ints(), hn::LoadU(shorts, &a[i]),
                                         hn::PromoteTo(shorts, hn::LoadU(bytes, b + i)), sums,
                                         other_sums);
  }
  return hn::GetLane(hn::SumOfLanes(Ints(), hn::Add(sums, other_sums)));
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage {

void Multiply(const int16_t* left, int count, size_t stride, const PackedMatrix& right,
              int32_t* product) {
  BOCAGE_DISPATCH(MultiplyKernel)(left, count, stride, right, product);
}

int32_t Dot(std::span<const int16_t> a, const int8_t* b) {
  return BOCAGE_DISPATCH(DotKernel)(a, b);
}

}  // namespace bocage
#endif
