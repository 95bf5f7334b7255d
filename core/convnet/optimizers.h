#pragma once

#include "core/convnet/tensor.h"

namespace bocage::convnet {

// Kingma and Ba's Adam, for biases and the last layer.
class Adam {
 public:
  void Step(const Floats& gradient, float rate, Floats& values);

 private:
  Floats mean_;
  Floats square_;
  float square_weight_ = 0;  // Corrects the bias of the first steps.
};

// Jordan's Muon: Nesterov momentum, orthogonalised by Newton-Schulz iterations.
class Muon {
 public:
  // `weights` is a matrix of `width` columns.
  void Step(const Floats& gradient, int width, float rate, Floats& weights);

 private:
  Floats momentum_;
  Floats update_;
  Floats next_;
};

}  // namespace bocage::convnet
