#include "core/convnet/kernels.h"

#include <algorithm>
#include <array>

#define HWY_TARGET_INCLUDE "core/convnet/kernels.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::convnet)
using Lanes = hn::CappedTag<float, kChannelStep>;
using Vector = hn::Vec<Lanes>;

// Six rows by one vector, or by two if `kWide`, so that each load serves several sums.
template <bool kWide>
HWY_INLINE void MultiplyBlock(const IndirectMatrix& left, size_t first, const float* right,
                              int width, int first_column, const auto& store) {
  const Lanes d;
  const size_t count = left.rows.size() - first;
  // The last row stands in for those past the end.
  const auto row = [&](size_t i) { return left.data + left.rows[first + std::min(i, count - 1)]; };
  // NOLINTBEGIN(readability-isolate-declaration)
  const float *r0 = row(0), *r1 = row(1), *r2 = row(2), *r3 = row(3), *r4 = row(4), *r5 = row(5);
  Vector a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, a4 = a0, a5 = a0;
  Vector b0 = a0, b1 = a0, b2 = a0, b3 = a0, b4 = a0, b5 = a0;
  // NOLINTEND(readability-isolate-declaration)
  right += first_column;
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
  const auto finish = [&](size_t i, Vector a, Vector b) HWY_ATTR {
    if (i >= count) return;
    store(first + i, first_column, a);
    if constexpr (kWide) store(first + i, first_column + ln::Step(d), b);
  };
  finish(0, a0, b0);
  finish(1, a1, b1);
  finish(2, a2, b2);
  finish(3, a3, b3);
  finish(4, a4, b4);
  finish(5, a5, b5);
}

// Calls store(row, column, vector) for each vector of left * right.
HWY_INLINE void Multiply(const IndirectMatrix& left, const float* right, int width,
                         const auto& store) {
  const int step = ln::Step(Lanes());
  for (int column = 0; column < width; column += 2 * step) {
    for (size_t first = 0; first < left.rows.size(); first += 6) {
      if (column + step < width) {
        MultiplyBlock<true>(left, first, right, width, column, store);
      } else {
        MultiplyBlock<false>(left, first, right, width, column, store);
      }
    }
  }
}

void MultiplyAddKernel(const IndirectMatrix& left, const float* right, int width, float* product,
                       Offsets product_rows) {
  Multiply(left, right, width, [=](size_t row, int column, Vector sum) HWY_ATTR {
    float* to = product + product_rows[row] + column;
    hn::StoreU(hn::Add(hn::LoadU(Lanes(), to), sum), Lanes(), to);
  });
}

HWY_INLINE void StoreActivated(Vector sum, const Activation& activation, int channel,
                               float* pixel) {
  const Lanes d;
  const Vector value = hn::Add(hn::Mul(sum, hn::LoadU(d, activation.affine.scales + channel)),
                               hn::LoadU(d, activation.affine.shifts + channel));
  hn::StoreU(hn::Max(value, hn::Set(d, activation.floor)), d, pixel + channel);
}

void MultiplyActivateKernel(const IndirectMatrix& left, const float* right, Activation activation,
                            float* output, Offsets rows) {
  Multiply(left, right, activation.affine.width, [=](size_t row, int column, Vector sum) HWY_ATTR {
    StoreActivated(sum, activation, column, output + rows[row]);
  });
}

// Winograd's transform of four vectors, which lie `from_step` apart.
HWY_INLINE void TransformInputs(const float* from, ptrdiff_t from_step, float* to,
                                ptrdiff_t to_step) {
  const Lanes d;
  const Vector second = hn::LoadU(d, from + from_step);
  const Vector third = hn::LoadU(d, from + 2 * from_step);
  hn::StoreU(hn::Sub(hn::LoadU(d, from), third), d, to);
  hn::StoreU(hn::Add(second, third), d, to + to_step);
  hn::StoreU(hn::Sub(third, second), d, to + 2 * to_step);
  hn::StoreU(hn::Sub(second, hn::LoadU(d, from + 3 * from_step)), d, to + 3 * to_step);
}

// The inverse, from four products to two outputs.
HWY_INLINE void TransformProducts(const float* from, ptrdiff_t step, const auto& store) {
  const Lanes d;
  const Vector second = hn::LoadU(d, from + step);
  const Vector third = hn::LoadU(d, from + 2 * step);
  store(0, hn::Add(hn::LoadU(d, from), hn::Add(second, third)));
  store(1, hn::Sub(hn::Sub(second, third), hn::LoadU(d, from + 3 * step)));
}

// A tile that is transformed down, and not yet across, has rows of this length.
constexpr int kRow = 4 * kChannelStep;

// Writes the 16 places of a tile, `step` apart.
HWY_INLINE void TransformTile(const Tiles<const float>& input, size_t tile, int channels, float* to,
                              ptrdiff_t step) {
  alignas(64) float half[4 * kRow];
  for (int c = 0; c < channels; c += ln::Step(Lanes())) {
    const float* from = input.data + input.corners[tile] + c;
    for (int x = 0; x < 4; ++x)
      TransformInputs(from + x * input.across, input.down, half + x * kChannelStep, kRow);
    for (int y = 0; y < 4; ++y)
      TransformInputs(half + y * kRow, kChannelStep, to + c + 4 * y * step, step);
  }
}

void ConvolveTilesKernel(Tiles<const float> input, int channels, const float* weights,
                         Activation activation, Tiles<float> output) {
  // So many tiles at a time stay in the cache.
  constexpr int kBatch = 12;
  const Lanes d;
  const int width = activation.affine.width;
  // A matrix for each of a tile's 16 places, with a row for each tile.
  const ptrdiff_t input_size = ptrdiff_t{kBatch} * channels;
  const ptrdiff_t product_size = ptrdiff_t{kBatch} * width;
  thread_local Floats scratch;
  scratch.resize(std::max<size_t>(scratch.size(), 16 * (input_size + product_size)));
  float* inputs = scratch.data();
  float* products = inputs + 16 * input_size;
  const std::vector<int> rows = Strided(kBatch, channels);
  const std::vector<int> columns = Strided(channels, 1);
  alignas(64) float half[2 * kRow];

  for (size_t first = 0; first < input.corners.size(); first += kBatch) {
    const int count = static_cast<int>(std::min<size_t>(kBatch, input.corners.size() - first));
    for (int tile = 0; tile < count; ++tile) {
      TransformTile(input, first + tile, channels, inputs + tile * channels, input_size);
    }
    for (int place = 0; place < 16; ++place) {
      float* to = products + place * product_size;
      Multiply({inputs + place * input_size, Offsets(rows).first(count), columns},
               weights + place * channels * width, width,
               [=](size_t row, int column, Vector sum)
                   HWY_ATTR { hn::StoreU(sum, d, to + row * width + column); });
    }
    for (int tile = 0; tile < count; ++tile) {
      float* to = output.data + output.corners[first + tile];
      for (int c = 0; c < width; c += ln::Step(d)) {
        for (int x = 0; x < 4; ++x) {
          TransformProducts(products + x * product_size + tile * width + c, 4 * product_size,
                            [&](int y, Vector sum) HWY_ATTR {
                              hn::StoreU(sum, d, half + y * kRow + x * kChannelStep);
                            });
        }
        for (int y = 0; y < 2; ++y) {
          TransformProducts(half + y * kRow, kChannelStep, [&](int x, Vector sum) HWY_ATTR {
            StoreActivated(sum, activation, c, to + y * output.down + x * output.across);
          });
        }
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

void ActivateKernel(const float* sums, Activation activation, float* output, Offsets rows) {
  const Lanes d;
  const int width = activation.affine.width;
  for (const int row : rows) {
    for (int c = 0; c < width; c += ln::Step(d))
      StoreActivated(hn::LoadU(d, sums + c), activation, c, output + row);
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

void Activate(const float* sums, const Activation& activation, float* output, Offsets rows) {
  BOCAGE_DISPATCH(ActivateKernel)(sums, activation, output, rows);
}

void MultiplyActivate(const IndirectMatrix& left, const float* right, const Activation& activation,
                      float* output, Offsets rows) {
  BOCAGE_DISPATCH(MultiplyActivateKernel)(left, right, activation, output, rows);
}

Floats TransformWeights(const Floats& weights) {
  const auto transform = [](float a, float b, float c) {
    return std::array{a, (a + b + c) / 2, (a - b + c) / 2, c};
  };
  const size_t size = weights.size() / 9;
  Floats transformed(16 * size);
  for (size_t i = 0; i < size; ++i) {
    const auto row = [&](size_t y) {
      const float* first = &weights[3 * y * size + i];
      return transform(first[0], first[size], first[2 * size]);
    };
    const std::array rows = {row(0), row(1), row(2)};
    for (size_t x = 0; x < 4; ++x) {
      const std::array column = transform(rows[0][x], rows[1][x], rows[2][x]);
      for (size_t y = 0; y < 4; ++y) transformed[(4 * y + x) * size + i] = column[y];
    }
  }
  return transformed;
}

void ConvolveTiles(const Tiles<const float>& input, int channels, const float* weights,
                   const Activation& activation, const Tiles<float>& output) {
  BOCAGE_DISPATCH(ConvolveTilesKernel)(input, channels, weights, activation, output);
}

void BackpropagateActivation(const float* gradient, Offsets rows, const ChannelAffine& affine,
                             const float* means, float* sums, float* bias_gradient) {
  BOCAGE_DISPATCH(BackpropagateActivationKernel)(gradient, rows, affine, means, sums,
                                                 bias_gradient);
}

}  // namespace bocage::convnet
#endif
