#include "core/learners/fisher/codebook_fitter.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/image/filters.h"

namespace bocage::fisher {
namespace {

constexpr int kPowerIterations = 16;
constexpr int kLloydIterations = 8;
constexpr float kAxisScale = 2047;
constexpr int kBrightnessChannels = 4;  // Of a cell of pixels.

std::vector<const float*> RowsOf(const Plane& matrix) {
  std::vector<const float*> rows(matrix.height());
  for (int i = 0; i < matrix.height(); ++i) rows[i] = matrix.Row(i);
  return rows;
}

float DotProduct(const float* a, const float* b, int size) {
  return std::inner_product(a, a + size, b, 0.0F);
}

void RemoveMeanBrightness(std::span<float> patch) {
  float sum = 0;
  for (size_t i = 0; i < patch.size(); ++i)
    sum += i % kCellChannels < kBrightnessChannels ? patch[i] : 0;
  const float mean = sum * kCellChannels / kBrightnessChannels / static_cast<float>(patch.size());
  for (size_t i = 0; i < patch.size(); ++i)
    patch[i] -= i % kCellChannels < kBrightnessChannels ? mean : 0;
}

// `samples` are rows, with a mean of zero.
Plane Covariance(const Plane& samples) {
  constexpr int kBlock = 64;  // Rows that stay in the cache while every column is summed.
  const int size = samples.width();
  const std::vector<const float*> rows = RowsOf(samples);
  Plane covariance(size, size);
  std::vector<float> column(kBlock);
  std::vector<float> sums(samples.stride());
  for (size_t first = 0; first < rows.size(); first += kBlock) {
    const auto block =
        std::span(rows).subspan(first, std::min<size_t>(kBlock, rows.size() - first));
    for (int i = 0; i < size; ++i) {
      for (size_t row = 0; row < block.size(); ++row)
        column[row] = block[row][i] / static_cast<float>(rows.size());
      MixRows(block, column, size, sums.data());
      for (int j = 0; j < size; ++j) covariance.Row(i)[j] += sums[j];
    }
  }
  return covariance;
}

// The leading eigenvectors, as rows, and their eigenvalues, by orthogonal iteration. Those past the
// matrix's rank are zero.
Plane LeadingAxes(const Plane& covariance, Random& random, Reals& variances) {
  const int size = covariance.width();
  const std::vector<const float*> rows = RowsOf(covariance);
  Plane axes(size, kDimensions);
  for (int i = 0; i < kDimensions; ++i)
    std::generate_n(axes.Row(i), size, [&] { return random.Uniform(-0.1, 0.1); });
  std::vector<float> next(axes.stride());
  for (int iteration = 0; iteration < kPowerIterations; ++iteration) {
    for (int i = 0; i < kDimensions; ++i) {
      MixRows(rows, {axes.Row(i), rows.size()}, size, next.data());
      for (int earlier = 0; earlier < i; ++earlier) {
        const float shared = DotProduct(next.data(), axes.Row(earlier), size);
        for (int j = 0; j < size; ++j) next[j] -= shared * axes.Row(earlier)[j];
      }
      variances[i] = std::sqrt(DotProduct(next.data(), next.data(), size));
      if (variances[i] < 1e-6F * (variances[0] + 1)) variances[i] = 0;
      for (int j = 0; j < size; ++j) axes.Row(i)[j] = variances[i] > 0 ? next[j] / variances[i] : 0;
    }
  }
  return axes;
}

}  // namespace

void CodebookFitter::Sample(const CellPyramid& pyramid, int count, Random& random) {
  std::vector<Patch> all;
  FindPatches(pyramid, family_, all);
  double step = 0;
  for (const Patch& patch : all) step += patch.weight / static_cast<double>(count);
  const size_t first = patches_.size();
  double left = random.Uniform(0, step);
  for (const Patch& patch : all) {
    left -= patch.weight;
    while (left < 0) {
      patches_.emplace_back(patch).weight = 1;
      left += step;
    }
  }
  values_.resize(patches_.size() * family_.PatchSize());
  GatherPatches(std::span(patches_).subspan(first), family_,
                values_.data() + first * family_.PatchSize());
}

Projection CodebookFitter::FitProjection(Random& random) const {
  const int size = family_.PatchSize();
  const int count = static_cast<int>(patches_.size());
  Plane samples(size, count);
  std::vector<float> mean(size);
  for (int i = 0; i < count; ++i) {
    const std::span<float> sample(samples.Row(i), size);
    for (int j = 0; j < size; ++j)
      sample[j] = patches_[i].gain * static_cast<float>(values_[i * size + j]);
    if (family_.kind == kPixelCells) RemoveMeanBrightness(sample);
    for (int j = 0; j < size; ++j) mean[j] += sample[j] / static_cast<float>(count);
  }
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < size; ++j) samples.Row(i)[j] -= mean[j];
  }
  Reals variances{};
  const Plane axes = LeadingAxes(Covariance(samples), random, variances);

  std::vector<int16_t> rounded(size * kDimensions);
  Reals gains{};
  Reals offsets{};
  for (int i = 0; i < kDimensions && variances[i] > 0; ++i) {
    // Pixels are whitened wholly, or their slowest changes would decide every code.
    const float variance = variances[i] + 1e-4F * variances[0];
    const float kept =
        family_.kind == kPixelCells ? 1 : std::sqrt(std::sqrt(variance / variances[0]));
    const float gain = kPointScale * kept / std::sqrt(variance);
    for (int j = 0; j < size; ++j)
      rounded[j * kDimensions + i] = static_cast<int16_t>(std::lrint(kAxisScale * axes.Row(i)[j]));
    gains[i] = gain / kAxisScale;
    offsets[i] = gain * DotProduct(mean.data(), axes.Row(i), size);
  }
  return {std::move(rounded), gains, offsets};
}

Codebook CodebookFitter::Fit(Random random) const {
  Codebook book{.projection = FitProjection(random)};
  std::vector<Point> points(patches_.size());
  book.projection.Apply(family_, patches_, values_.data(), points.data());
  std::vector<Point> centres(family_.codes);
  for (Point& centre : centres)
    centre = points.empty() ? Point() : points[random.Below(points.size())];

  std::vector<uint8_t> codes(points.size());
  std::vector<Moments> moments;
  for (int iteration = 0; iteration < kLloydIterations; ++iteration) {
    book.quantiser = Quantiser(centres);
    book.quantiser.Assign(points, codes.data());
    moments.assign(family_.codes, {});
    AddResiduals(book.quantiser, patches_, points.data(), codes.data(), moments.data());
    for (int code = 0; code < family_.codes; ++code) {
      for (int j = 0; j < kDimensions; ++j) {
        const float shift = moments[code].first[j] / std::max(moments[code].weight, 1.0F);
        centres[code][j] = static_cast<int16_t>(centres[code][j] + std::lrint(shift));
      }
    }
  }

  // Some of the overall spread is added to each code's, which few points may have shown.
  const auto total = static_cast<float>(points.size() + 1);
  Reals variances{};
  for (const Point& point : points) {
    for (int j = 0; j < kDimensions; ++j)
      variances[j] += static_cast<float>(point[j] * point[j]) / total;
  }
  for (const Moments& sums : moments) {
    for (int j = 0; j < kDimensions; ++j) {
      const float own = std::sqrt(sums.second[j] / std::max(sums.weight, 1.0F));
      book.precisions.push_back(1 / (own + 0.15F * std::sqrt(variances[j]) + 1));
    }
    book.rarities.push_back(std::sqrt(total / (sums.weight + 20)));
  }
  return book;
}

}  // namespace bocage::fisher
