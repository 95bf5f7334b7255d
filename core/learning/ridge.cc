#include "core/learning/ridge.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/image/filters.h"

namespace bocage {
namespace {

// Writes the sum of rows `first` to `end`, each times `weight(row)`, for `width` columns from
// `column`.
template <typename Weight>
void SumRows(const Plane& matrix, int first, int end, int column, int width, Weight weight,
             float* sum) {
  thread_local std::vector<const float*> rows;
  thread_local std::vector<float> weights;
  rows.clear();
  weights.clear();
  for (int row = first; row < end; ++row) {
    rows.push_back(matrix.Row(row) + column);
    weights.push_back(weight(row));
  }
  MixRows(rows, weights, width, sum);
}

}  // namespace

// By Cholesky's factor U: the inverse is X'X, where X is the inverse of U'.
Plane InvertSymmetric(Plane matrix) {
  // Rounding may take a pivot of nearly equal examples to zero.
  constexpr float kMinPivot = 1e-4F;
  const int size = matrix.width();
  std::vector<float> sum(matrix.stride());
  Plane lower(size, size);
  for (int i = 0; i < size; ++i) {
    const auto above = [&](int row) { return matrix.Row(row)[i]; };
    float* factor = matrix.Row(i) + i;
    SumRows(matrix, 0, i, i, size - i, above, sum.data());
    const float scale = 1 / std::sqrt(std::max(factor[0] - sum[0], kMinPivot));
    for (int j = 0; j < size - i; ++j) factor[j] = (factor[j] - sum[j]) * scale;

    // In strips, to skip the zeros above the diagonal.
    constexpr int kStrip = 128;
    for (int first = 0; first < i; first += kStrip)
      SumRows(lower, first, i, first, std::min(kStrip, i - first), above, &sum[first]);
    for (int j = 0; j < i; ++j) lower.Row(i)[j] = -sum[j] * scale;
    lower.Row(i)[i] = scale;
  }
  for (int i = 0; i < size; ++i) {
    SumRows(lower, i, size, 0, i + 1, [&](int row) { return lower.Row(row)[i]; }, sum.data());
    for (int j = 0; j <= i; ++j) matrix.Row(i)[j] = matrix.Row(j)[i] = sum[j];
  }
  return matrix;
}

RidgeFit RidgeFit::Of(Plane gram, std::span<const int> labels, std::span<const int> groups,
                      int class_count) {
  const int size = gram.width();
  const Plane inverse = InvertSymmetric(std::move(gram));
  RidgeFit fit{{class_count, size}, {class_count, size}};
  std::map<int, std::vector<int>> members;
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) fit.coefficients.Row(i)[labels[j]] += inverse.Row(i)[j];
    members[groups[i]].push_back(i);
  }
  // A group's errors, when it is left out, are its coefficients over its block of the inverse.
  for (const auto& [group, rows] : members) {
    const int count = static_cast<int>(rows.size());
    Plane block(count, count);
    std::vector<const float*> coefficients;
    for (int i = 0; i < count; ++i) {
      for (int j = i; j < count; ++j) block.Row(i)[j] = inverse.Row(rows[i])[rows[j]];
      coefficients.push_back(fit.coefficients.Row(rows[i]));
    }
    block = InvertSymmetric(std::move(block));
    for (int i = 0; i < count; ++i) {
      float* scores = fit.held_out.Row(rows[i]);
      MixRows(coefficients, {block.Row(i), rows.size()}, class_count, scores);
      for (int c = 0; c < class_count; ++c)
        scores[c] = (c == labels[rows[i]] ? 1.0F : 0.0F) - scores[c];
    }
  }
  return fit;
}

}  // namespace bocage
