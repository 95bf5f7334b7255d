#include "core/copies/filters.h"

#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "core/base/portable_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/copies/filters.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bocage::copies::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ln = lanes::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Plane::kSlack / 2>;

// Two vectors at a time, so that one sum need not wait for the other.
void MixRowsKernel(std::span<const float* const> rows, std::span<const float> weights, int width,
                   float* mixed) {
  const Floats d;
  const int step = ln::Step(d);
  for (int x = 0; x < width; x += 2 * step) {
    auto left = hn::Zero(d);
    auto right = hn::Zero(d);
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto weight = hn::Set(d, weights[i]);
      left = hn::Add(left, hn::Mul(weight, hn::LoadU(d, rows[i] + x)));
      right = hn::Add(right, hn::Mul(weight, hn::LoadU(d, rows[i] + x + step)));
    }
    hn::StoreU(left, d, mixed + x);
    hn::StoreU(right, d, mixed + x + step);
  }
}

void AbsoluteDifferenceKernel(const Plane& a, const Plane& b, Plane& difference) {
  const Floats d;
  difference.Resize(a.width(), a.height());
  for (int y = 0; y < a.height(); ++y) {
    const float* first = a.Row(y);
    const float* second = b.Row(y);
    float* out = difference.Row(y);
    for (int x = 0; x < a.width(); x += ln::Step(d)) {
      hn::StoreU(hn::Abs(hn::Sub(hn::LoadU(d, first + x), hn::LoadU(d, second + x))), d, out + x);
    }
  }
}

}  // namespace
}  // namespace bocage::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage::copies {

HWY_EXPORT(MixRowsKernel);
HWY_EXPORT(AbsoluteDifferenceKernel);

namespace {

void MixRows(std::span<const float* const> rows, std::span<const float> weights, int width,
             float* mixed) {
  HWY_DYNAMIC_DISPATCH(MixRowsKernel)(rows, weights, width, mixed);
}

void Normalise(std::vector<float>& weights) {
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= total;
}

const float* ClampedRow(const Plane& plane, int y) {
  return plane.Row(std::clamp(y, 0, plane.height() - 1));
}

// Gives the plane `height` rows, and writes them as columns. Twice over, this stretches both ways.
void StretchAndTranspose(const Plane& plane, int height, Plane& transposed) {
  const double ratio = static_cast<double>(plane.height()) / height;
  const double reach = std::max(1.0, ratio);
  transposed.Resize(height, plane.width());
  std::vector<const float*> rows;
  std::vector<float> weights;
  std::vector<float> mixed(plane.width() + Plane::kSlack);
  for (int y = 0; y < height; ++y) {
    const double centre = (y + 0.5) * ratio - 0.5;
    rows.clear();
    weights.clear();
    for (int row = static_cast<int>(std::floor(centre - reach)) + 1; row < centre + reach; ++row) {
      rows.push_back(ClampedRow(plane, row));
      weights.push_back(static_cast<float>(reach - std::abs(row - centre)));
    }
    Normalise(weights);
    MixRows(rows, weights, plane.width(), mixed.data());
    for (int x = 0; x < plane.width(); ++x) transposed.Row(x)[y] = mixed[x];
  }
}

}  // namespace

void Resample(const Picture& grey, int width, int height, Plane& resampled) {
  static thread_local Plane source;
  static thread_local Plane halfway;
  source.Resize(grey.width, grey.height);
  for (int y = 0; y < grey.height; ++y) std::copy_n(grey.Row(y), grey.width, source.Row(y));
  StretchAndTranspose(source, height, halfway);
  StretchAndTranspose(halfway, width, resampled);
}

void Blur(const Plane& plane, double sigma, Plane& blurred) {
  const int width = plane.width();
  const int height = plane.height();
  const int reach = static_cast<int>(std::lround(3 * sigma));
  std::vector<float> weights;
  for (int i = -reach; i <= reach; ++i) {
    weights.push_back(static_cast<float>(portable::Exp(-i * i / (2 * sigma * sigma))));
  }
  Normalise(weights);

  static thread_local Plane padded;
  padded.Resize(width + 2 * reach, height);
  std::vector<const float*> rows(weights.size());
  for (int y = 0; y < height; ++y) {
    for (int i = 0; i <= 2 * reach; ++i) rows[i] = ClampedRow(plane, y + i - reach);
    float* row = padded.Row(y) + reach;
    MixRows(rows, weights, width, row);
    std::fill_n(row - reach, reach, row[0]);
    std::fill_n(row + width, reach, row[width - 1]);
  }
  blurred.Resize(width, height);
  for (int y = 0; y < height; ++y) {
    std::iota(rows.begin(), rows.end(), padded.Row(y));
    MixRows(rows, weights, width, blurred.Row(y));
  }
}

void AbsoluteDifference(const Plane& a, const Plane& b, Plane& difference) {
  HWY_DYNAMIC_DISPATCH(AbsoluteDifferenceKernel)(a, b, difference);
}

}  // namespace bocage::copies
#endif
