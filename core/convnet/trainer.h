#pragma once

#include <vector>

#include "core/base/random.h"
#include "core/convnet/network.h"
#include "core/convnet/optimizers.h"

namespace bocage::convnet {

// Trains a network from random weights, with batch normalisation, in a given number of steps.
// Each step is a call of Forward and then one of Backward.
class Trainer {
 public:
  Trainer(const Architecture& architecture, int steps, Random random);

  const Tensor& Forward(const Tensor& input);

  // Takes the gradient of the loss by what Forward gave for `input`, and updates the weights.
  void Backward(const Tensor& input, const Tensor& output_gradient);

  // The network, normalised by the statistics of the last few dozen batches.
  Network Finish() &&;

  // For tests: the weights, and their gradient in the last step.
  Floats& weights(int layer) { return network_.layers[layer].weights; }
  const Floats& weight_gradient(int layer) const { return layers_[layer].weight_gradient; }

 private:
  struct LayerTraining {
    Floats biases;
    Floats means;  // Of the batch.
    Floats running_means;
    Floats running_variances;
    Floats weight_gradient;
    Tensor output_gradient;
    Muon muon;
    Adam weight_adam;
    Adam bias_adam;
  };

  void Normalize(size_t index);
  // Takes the gradient of the layer's sums, which has replaced them.
  void BackpropagateConvolution(size_t index, const Tensor& input);

  Network network_;
  Workspace workspace_;
  std::vector<LayerTraining> layers_;
  int steps_;
  int step_ = 0;
};

}  // namespace bocage::convnet
