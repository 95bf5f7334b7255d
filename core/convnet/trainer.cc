#include "core/convnet/trainer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bocage::convnet {
namespace {

constexpr float kMuonRate = 0.03F;
constexpr float kAdamRate = 0.01F;
constexpr int kWarmUpSteps = 20;
constexpr int kAveragedBatches = 30;
// The pixels whose gradients are summed at a time, so that they stay in the cache.
constexpr int kChunk = 192;

void SetNormalization(const Floats& means, const Floats& variances, const Floats& biases,
                      Layer& layer) {
  for (size_t c = 0; c < biases.size(); ++c) {
    layer.scales[c] = 1 / std::sqrt(variances[c] + 1e-4F);
    layer.shifts[c] = biases[c] - means[c] * layer.scales[c];
  }
}

// For each place in a patch, its matrix of inputs by outputs, transposed.
Floats TransposedTaps(const Layer& layer) {
  const int outputs = layer.spec.outputs;
  Floats transposed(layer.weights.size());
  for (int row = 0; row < layer.depth(); ++row) {
    const int input = row % layer.inputs;
    float* to = &transposed[(row - input) * outputs + input];
    for (int c = 0; c < outputs; ++c) to[c * layer.inputs] = layer.weights[row * outputs + c];
  }
  return transposed;
}

}  // namespace

Trainer::Trainer(const Architecture& architecture, int steps, Random random)
    : network_(architecture),
      workspace_(architecture.size()),
      layers_(architecture.size()),
      steps_(steps) {
  for (size_t i = 0; i < layers_.size(); ++i) {
    Layer& layer = network_.layers[i];
    const double bound = std::sqrt(3.0 / layer.depth()) * (i + 1 == layers_.size() ? 0.1 : 1);
    for (float& weight : layer.weights) weight = static_cast<float>(random.Uniform(-bound, bound));
    LayerTraining& training = layers_[i];
    training.biases = training.means = training.running_means = training.running_variances =
        Floats(layer.spec.outputs);
  }
}

void Trainer::Normalize(size_t index) {
  LayerTraining& training = layers_[index];
  const LayerState& state = workspace_[index];
  const Shape& shape = state.output.shape();
  Floats variances(shape.channels);
  Moments(state.sums.data(), shape.pixels(), shape.channels, training.means.data(),
          variances.data());
  SetNormalization(training.means, variances, training.biases, network_.layers[index]);
  const float share = 1 / static_cast<float>(std::min({step_, steps_ / 10, kAveragedBatches}) + 1);
  for (int c = 0; c < shape.channels; ++c) {
    training.running_means[c] += share * (training.means[c] - training.running_means[c]);
    training.running_variances[c] += share * (variances[c] - training.running_variances[c]);
  }
}

const Tensor& Trainer::Forward(const Tensor& input) {
  for (size_t i = 0; i < layers_.size(); ++i) {
    const bool is_last = i + 1 == layers_.size();
    network_.layers[i].Convolve(i == 0 ? input : workspace_[i - 1].output, workspace_[i]);
    if (!is_last) Normalize(i);
    network_.layers[i].Activate(is_last, workspace_[i]);
  }
  return workspace_.back().output;
}

void Trainer::BackpropagateConvolution(size_t index, const Tensor& input) {
  const Layer& layer = network_.layers[index];
  const LayerState& state = workspace_[index];
  const int outputs = layer.spec.outputs;
  Floats& weight_gradient = layers_[index].weight_gradient;
  weight_gradient.assign(layer.weights.size(), 0);
  const std::vector<int> weight_rows = Strided(layer.depth(), outputs);
  const std::vector<int> chunk_rows = Strided(kChunk, outputs);
  const std::vector<int> channels = Strided(outputs, 1);
  const Floats transposed = index > 0 ? TransposedTaps(layer) : Floats();
  if (index > 0) {
    layers_[index - 1].output_gradient.Reshape(input.shape());
    layers_[index - 1].output_gradient.Clear();
  }
  for (size_t first = 0; first < state.patches.size(); first += kChunk) {
    const size_t count = std::min<size_t>(kChunk, state.patches.size() - first);
    const Offsets patches = Offsets(state.patches).subspan(first, count);
    const float* gradient = &state.sums[first * outputs];
    MultiplyAdd({input.data(), state.taps, patches}, gradient, outputs, weight_gradient.data(),
                weight_rows);
    if (index == 0) continue;
    // Patches overlap, but one place in each does not.
    for (int row = 0; row < layer.depth(); row += layer.inputs) {
      MultiplyAdd({gradient, Offsets(chunk_rows).first(count), channels},
                  &transposed[row * outputs], layer.inputs,
                  layers_[index - 1].output_gradient.data() + state.taps[row], patches);
    }
  }
}

void Trainer::Backward(const Tensor& input, const Tensor& output_gradient) {
  // A short warm-up, and then a linear decay to zero.
  const float rate = std::min(1.0F, static_cast<float>(step_ + 1) / kWarmUpSteps) *
                     static_cast<float>(steps_ - step_) / static_cast<float>(steps_);
  ++step_;
  for (size_t i = layers_.size(); i-- > 0;) {
    Layer& layer = network_.layers[i];
    LayerState& state = workspace_[i];
    LayerTraining& training = layers_[i];
    const int outputs = layer.spec.outputs;
    const bool is_last = i + 1 == layers_.size();
    Floats bias_gradient(outputs);
    if (is_last) {
      float* to = state.sums.data();
      for (const int pixel : state.pixels) {
        const float* from = output_gradient.data() + pixel;
        for (int c = 0; c < outputs; ++c) bias_gradient[c] += from[c];
        to = std::copy_n(from, outputs, to);
      }
    } else {
      BackpropagateActivation(training.output_gradient.data(), state.pixels, layer.affine(),
                              training.means.data(), state.sums.data(), bias_gradient.data());
    }
    BackpropagateConvolution(i, i == 0 ? input : workspace_[i - 1].output);
    if (is_last) {
      training.weight_adam.Step(training.weight_gradient, rate * kAdamRate, layer.weights);
      training.bias_adam.Step(bias_gradient, rate * kAdamRate, layer.shifts);
    } else {
      training.muon.Step(training.weight_gradient, outputs, rate * kMuonRate, layer.weights);
      training.bias_adam.Step(bias_gradient, rate * kAdamRate, training.biases);
    }
  }
}

Network Trainer::Finish() && {
  for (size_t i = 0; i + 1 < layers_.size(); ++i) {
    const LayerTraining& training = layers_[i];
    SetNormalization(training.running_means, training.running_variances, training.biases,
                     network_.layers[i]);
  }
  network_.Prepare();
  return std::move(network_);
}

}  // namespace bocage::convnet
