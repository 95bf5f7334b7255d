#include "core/backbone/kernel_ridge.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/matrix.h"
#include "core/base/portable_math.h"

namespace bocage {
namespace {

// Examples that are all alike would otherwise give a kernel of no width.
constexpr float kMinVariance = 1e-3F;
constexpr float kMaxCoefficient = 1e4F;

float InverseNorm(std::span<const int8_t> values) {
  const int squares = std::inner_product(values.begin(), values.end(), values.begin(), 0);
  return 1 / std::sqrt(static_cast<float>(std::max(squares, 1)));
}

float VarianceOf(std::span<const PooledVector> vectors) {
  std::vector<float> mean(vectors.front().values.size());
  for (const PooledVector& vector : vectors) {
    const float scale = InverseNorm(vector.values) / static_cast<float>(vectors.size());
    for (size_t i = 0; i < mean.size(); ++i)
      mean[i] += scale * static_cast<float>(vector.values[i]);
  }
  return 1 - std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0F);
}

}  // namespace

KernelRidge KernelRidge::Fit(std::span<const PooledVector> vectors, float decay,
                             const Solver& solve) {
  const int count = static_cast<int>(vectors.size());
  KernelRidge ridge;
  ridge.size_ = static_cast<int>(vectors.front().values.size());
  ridge.gamma_ = decay / std::max(VarianceOf(vectors), kMinVariance);
  // The matrix is symmetric, so each example is compared only with those up to itself.
  Plane gram(count, count);
  for (int column = 0; column < count; ++column) {
    const std::vector<int8_t>& values = vectors[column].values;
    ridge.examples_.insert(ridge.examples_.end(), values.begin(), values.end());
    ridge.examples_.resize((column + 1) * ridge.stride());
    ridge.MeasureExamples();
    const std::vector<float> cosines = ridge.Cosines(vectors[column]);
    for (int row = 0; row < column; ++row) gram.Row(row)[column] = ridge.Kernel(cosines[row]);
    gram.Row(column)[column] = 1;
  }
  const Plane coefficients = solve(std::move(gram));
  ridge.output_count_ = coefficients.width();
  for (int row = 0; row < count; ++row) {
    for (const float coefficient : std::span(coefficients.Row(row), coefficients.width()))
      ridge.coefficients_.push_back(std::clamp(coefficient, -kMaxCoefficient, kMaxCoefficient));
  }
  return ridge;
}

void KernelRidge::MeasureExamples() {
  for (size_t first = inverse_norms_.size() * stride(); first < examples_.size(); first += stride())
    inverse_norms_.push_back(InverseNorm(std::span(examples_).subspan(first, size_)));
}

float KernelRidge::Kernel(float cosine) const {
  return static_cast<float>(portable::Exp(std::clamp(gamma_ * (cosine - 1), -50.0F, 0.0F)));
}

std::vector<float> KernelRidge::Cosines(const PooledVector& vector) const {
  std::vector<int16_t> wide(stride());
  std::ranges::copy(vector.values, wide.begin());
  const float scale = InverseNorm(vector.values);
  std::vector<float> cosines = inverse_norms_;
  for (size_t i = 0; i < cosines.size(); ++i)
    cosines[i] *= scale * static_cast<float>(Dot(wide, &examples_[i * stride()]));
  return cosines;
}

std::vector<float> KernelRidge::Scores(std::span<const float> cosines) const {
  std::vector<float> scores(output_count_);
  auto coefficient = coefficients_.begin();
  for (const float cosine : cosines) {
    const float weight = Kernel(cosine);
    for (float& score : scores) score += weight * *coefficient++;
  }
  return scores;
}

std::vector<float> KernelRidge::Gradient(std::span<const float> cosines, int label) const {
  std::vector<float> gradient(size_);
  for (size_t i = 0; i < cosines.size(); ++i) {
    const auto own = std::span(coefficients_).subspan(i * output_count_, output_count_);
    const float lead =
        own[label] - std::accumulate(own.begin(), own.end(), 0.0F) / static_cast<float>(own.size());
    const float weight = lead * Kernel(cosines[i]) * inverse_norms_[i];
    for (int j = 0; j < size_; ++j)
      gradient[j] += weight * static_cast<float>(examples_[i * stride() + j]);
  }
  return gradient;
}

void KernelRidge::Write(ByteWriter& writer) const {
  writer.Put(size_, gamma_, examples_, coefficients_);
}

KernelRidge KernelRidge::Read(ByteReader& reader, int output_count) {
  KernelRidge read;
  read.output_count_ = output_count;
  read.size_ = reader.Get<int32_t>();
  read.gamma_ = reader.Get<float>();
  read.examples_ = reader.GetVector<int8_t>();
  if (!reader.Require(read.size_ > 0 && read.size_ <= Backbone::kMaxVectorSize && read.gamma_ > 0 &&
                      read.gamma_ < 1e6F && !read.examples_.empty() &&
                      read.examples_.size() % read.stride() == 0)) {
    return {};
  }
  read.MeasureExamples();
  read.coefficients_ = reader.GetVector<float>();
  reader.Require(read.coefficients_.size() == read.inverse_norms_.size() * output_count &&
                 std::ranges::all_of(read.coefficients_, [](float coefficient) {
                   return std::abs(coefficient) <= kMaxCoefficient;
                 }));
  return read;
}

}  // namespace bocage
