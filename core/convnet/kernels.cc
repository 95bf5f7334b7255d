#include "core/convnet/kernels.h"

#include <algorithm>

#define HWY_TARGET_INCLUDE "core/convnet/kernels.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::convnet)
using Lanes = hn::CappedTag<float, kChannelStep>;
using Vector = hn::Vec<Lanes>;

// Six rows by one vector, or by two if `kWide`, so that each load serves several sums.
template <bool kWide>
HWY_INLINE void MultiplyTile(const IndirectMatrix& left, size_t first, const float* right,
                             int width, float* product, Offsets product_rows) {
  const Lanes d;
  const size_t count = left.rows.size() - first;
  // The last row stands in for those past the end.
  const auto row = [&](size_t i) { return left.data + left.rows[first + std::min(i, count - 1)]; };
  // NOLINTBEGIN(readability-isolate-declaration)
  const float *r0 = row(0), *r1 = row(1), *r2 = row(2), *r3 = row(3), *r4 = row(4), *r5 = row(5);
  Vector a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, a4 = a0, a5 = a0;
  Vector b0 = a0, b1 = a0, b2 = a0, b3 = a0, b4 = a0, b5 = a0;
  // NOLINTEND(readability-isolate-declaration)
  for (const ptrdiff_t column : left.columns) {
    const Vector low = hn::LoadU(d, right);
    const Vector high = kWide ? hn::LoadU(d, right + ln::Step(d)) : low;
    const auto add = [&](const float* from, Vector& a, Vector& b) HWY_ATTR {
      const Vector entry = hn::Set(d, from[column]);
      a = hn::Add(a, hn::Mul(entry, low));
      if constexpr (kWide) b = hn::Add(b, hn::Mul(entry, high));
    };
    add(r0, a0, b0);
    add(r1, a1, b1);
    add(r2, a2, b2);
    add(r3, a3, b3);
    add(r4, a4, b4);
    add(r5, a5, b5);
    right += width;
  }
  const auto store = [&](size_t i, Vector a, Vector b) HWY_ATTR {
    if (i >= count) return;
    float* to = product + product_rows[first + i];
    hn::StoreU(hn::Add(hn::LoadU(d, to), a), d, to);
    to += ln::Step(d);
    if constexpr (kWide) hn::StoreU(hn::Add(hn::LoadU(d, to), b), d, to);
  };
  store(0, a0, b0);
  store(1, a1, b1);
  store(2, a2, b2);
  store(3, a3, b3);
  store(4, a4, b4);
  store(5, a5, b5);
}

void MultiplyAddKernel(const IndirectMatrix& left, const float* right, int width, float* product,
                       Offsets product_rows) {
  const int step = ln::Step(Lanes());
  for (int column = 0; column < width; column += 2 * step) {
    for (size_t first = 0; first < left.rows.size(); first += 6) {
      if (column + step < width) {
        MultiplyTile<true>(left, first, right + column, width, product + column, product_rows);
      } else {
        MultiplyTile<false>(left, first, right + column, width, product + column, product_rows);
      }
    }
  }
}

void MomentsKernel(const float* sums, int count, int width, float* means, float* variances) {
  const Lanes d;
  const Vector share = hn::Set(d, 1.0F / static_cast<float>(count));
  for (int c = 0; c < width; c += ln::Step(d)) {
    Vector total = hn::Zero(d);
    Vector squares = hn::Zero(d);
    for (int i = 0; i < count; ++i) {
      const Vector value = hn::LoadU(d, sums + i * width + c);
      total = hn::Add(total, value);
      squares = hn::Add(squares, hn::Mul(value, value));
    }
    const Vector mean = hn::Mul(total, share);
    hn::StoreU(mean, d, means + c);
    hn::StoreU(hn::Abs(hn::Sub(hn::Mul(squares, share), hn::Mul(mean, mean))), d, variances + c);
  }
}

void ActivateKernel(const float* sums, const ChannelAffine& affine, float floor, float* output,
                    Offsets rows) {
  const Lanes d;
  const auto [scales, shifts, width] = affine;
  for (const int row : rows) {
    for (int c = 0; c < width; c += ln::Step(d)) {
      const Vector value = hn::Add(hn::Mul(hn::LoadU(d, sums + c), hn::LoadU(d, scales + c)),
                                   hn::LoadU(d, shifts + c));
      hn::StoreU(hn::Max(value, hn::Set(d, floor)), d, output + row + c);
    }
    sums += width;
  }
}

void BackpropagateActivationKernel(const float* gradient, Offsets rows, const ChannelAffine& affine,
                                   const float* means, float* sums, float* bias_gradient) {
  const Lanes d;
  const int width = affine.width;
  const Vector share = hn::Set(d, 1.0F / static_cast<float>(rows.size()));
  for (int c = 0; c < width; c += ln::Step(d)) {
    const Vector scale = hn::LoadU(d, affine.scales + c);
    const Vector shift = hn::LoadU(d, affine.shifts + c);
    const Vector mean = hn::LoadU(d, means + c);
    const auto passed = [&](size_t i, Vector sum) HWY_ATTR {
      return hn::IfThenElseZero(hn::Gt(hn::Add(hn::Mul(sum, scale), shift), hn::Zero(d)),
                                hn::LoadU(d, gradient + rows[i] + c));
    };
    Vector total = hn::Zero(d);
    Vector moment = hn::Zero(d);
    for (size_t i = 0; i < rows.size(); ++i) {
      const Vector sum = hn::LoadU(d, sums + i * width + c);
      const Vector part = passed(i, sum);
      total = hn::Add(total, part);
      moment = hn::Add(moment, hn::Mul(part, hn::Sub(sum, mean)));
    }
    hn::StoreU(total, d, bias_gradient + c);
    const Vector level = hn::Mul(total, share);
    const Vector slope = hn::Mul(hn::Mul(moment, share), hn::Mul(scale, scale));
    for (size_t i = 0; i < rows.size(); ++i) {
      const Vector sum = hn::LoadU(d, sums + i * width + c);
      const Vector trend = hn::Add(level, hn::Mul(slope, hn::Sub(sum, mean)));
      hn::StoreU(hn::Mul(scale, hn::Sub(passed(i, sum), trend)), d, sums + i * width + c);
    }
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::convnet {

std::vector<int> Strided(int count, int step) {
  std::vector<int> offsets(count);
  for (int i = 0; i < count; ++i) offsets[i] = i * step;
  return offsets;
}

void MultiplyAdd(const IndirectMatrix& left, const float* right, int width, float* product,
                 Offsets product_rows) {
  BOCAGE_DISPATCH(MultiplyAddKernel)(left, right, width, product, product_rows);
}

void Moments(const float* sums, int count, int width, float* means, float* variances) {
  BOCAGE_DISPATCH(MomentsKernel)(sums, count, width, means, variances);
}

void Activate(const float* sums, const ChannelAffine& affine, float floor, float* output,
              Offsets rows) {
  BOCAGE_DISPATCH(ActivateKernel)(sums, affine, floor, output, rows);
}

void BackpropagateActivation(const float* gradient, Offsets rows, const ChannelAffine& affine,
                             const float* means, float* sums, float* bias_gradient) {
  BOCAGE_DISPATCH(BackpropagateActivationKernel)(gradient, rows, affine, means, sums,
                                                 bias_gradient);
}

}  // namespace bocage::convnet
#endif
