// Ridge regression with a Gaussian kernel, from a backbone's vectors to scores.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/backbone/pooled_vector.h"
#include "core/image/plane.h"

namespace bocage {

class KernelRidge {
 public:
  // Time goes as the cube of the examples, and memory as their square.
  static constexpr int kMaxExamples = 3000;

  // Takes the upper triangle of the examples' kernel matrix, and gives a row for each example with
  // its coefficient for each output.
  using Solver = std::function<Plane(Plane gram)>;

  // Takes at least one vector, all of one size. Two at the mean distance have a kernel of the
  // exponential of minus `decay`.
  static KernelRidge Fit(std::span<const PooledVector> vectors, float decay, const Solver& solve);

  int vector_size() const { return size_; }

  // The cosine of `vector`, which has vector_size() values, with each example's.
  std::vector<float> Cosines(const PooledVector& vector) const;
  std::vector<float> Scores(std::span<const float> cosines) const;
  // The direction in which a vector would move to raise a class's score over the others'.
  std::vector<float> Gradient(std::span<const float> cosines, int label) const;

  void Write(ByteWriter& writer) const;
  static KernelRidge Read(ByteReader& reader, int output_count);

 private:
  size_t stride() const { return static_cast<size_t>(size_ + 31) / 32 * 32; }
  float Kernel(float cosine) const;
  void MeasureExamples();

  int32_t size_ = 0;
  int32_t output_count_ = 0;
  float gamma_ = 0;  // The kernel is the exponential of this times the cosine less one.
  std::vector<int8_t> examples_;      // Each is padded to stride().
  std::vector<float> coefficients_;   // For each example, one for each output.
  std::vector<float> inverse_norms_;  // Of the examples; not stored.
};

}  // namespace bocage
