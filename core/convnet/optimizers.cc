#include "core/convnet/optimizers.h"

#include <cmath>
#include <utility>

#include "core/convnet/kernels.h"

namespace bocage::convnet {
namespace {

constexpr float kMomentum = 0.9F;

// Brings the singular values of `matrix` near to 1.
void Orthogonalize(Floats& matrix, int width, Floats& next) {
  constexpr int kIterations = 4;
  constexpr float kLinear = 3.4445F;
  constexpr float kCubic = -4.775F;
  constexpr float kQuintic = 2.0315F;
  const std::vector<int> rows = Strided(static_cast<int>(matrix.size()) / width, width);
  const std::vector<int> columns = Strided(width, 1);
  const std::vector<int> square_rows = Strided(width, width);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    Floats gram(static_cast<size_t>(width) * width);
    MultiplyAdd({matrix.data(), columns, rows}, matrix.data(), width, gram.data(), square_rows);
    // The iteration converges from a Frobenius norm of 1.
    float scale = 1;
    if (iteration == 0) {
      float trace = 1e-20F;
      for (int i = 0; i < width; ++i) trace += gram[i * width + i];
      for (float& entry : gram) entry /= trace;
      scale = 1 / std::sqrt(trace);
    }
    Floats factor(gram.size());
    MultiplyAdd({gram.data(), square_rows, columns}, gram.data(), width, factor.data(),
                square_rows);
    for (size_t i = 0; i < factor.size(); ++i) {
      factor[i] = scale * (kCubic * gram[i] + kQuintic * factor[i]);
    }
    for (int i = 0; i < width; ++i) factor[i * width + i] += scale * kLinear;
    next.assign(matrix.size(), 0);
    MultiplyAdd({matrix.data(), rows, columns}, factor.data(), width, next.data(), rows);
    std::swap(matrix, next);
  }
}

}  // namespace

void Adam::Step(const Floats& gradient, float rate, Floats& values) {
  constexpr float kSquareRate = 0.01F;
  mean_.resize(values.size());
  square_.resize(values.size());
  square_weight_ += kSquareRate * (1 - square_weight_);
  for (size_t i = 0; i < values.size(); ++i) {
    mean_[i] += (1 - kMomentum) * (gradient[i] - mean_[i]);
    square_[i] += kSquareRate * (gradient[i] * gradient[i] - square_[i]);
    values[i] -= rate * mean_[i] / (std::sqrt(square_[i] / square_weight_) + 1e-8F);
  }
}

void Muon::Step(const Floats& gradient, int width, float rate, Floats& weights) {
  constexpr float kWeightDecay = 0.1F;
  momentum_.resize(weights.size());
  update_.resize(weights.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    momentum_[i] = kMomentum * momentum_[i] + gradient[i];
    update_[i] = kMomentum * momentum_[i] + gradient[i];
  }
  Orthogonalize(update_, width, next_);
  for (size_t i = 0; i < weights.size(); ++i) {
    weights[i] -= rate * (update_[i] + kWeightDecay * weights[i]);
  }
}

}  // namespace bocage::convnet
