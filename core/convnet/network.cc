#include "core/convnet/network.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace bocage::convnet {
namespace {

void LayOut(const LayerSpec& spec, const Tensor& input, LayerState& state) {
  const Shape& from = state.input = input.shape();
  const auto length = [&](int before) {
    return (before + 2 * spec.padding - spec.dilation * (spec.size - 1) - 1) / spec.stride + 1;
  };
  const Shape to = {from.count, length(from.height), length(from.width), spec.outputs};
  state.output.Reshape(to);
  state.patches.clear();
  state.pixels.clear();
  for (int map = 0; map < to.count; ++map) {
    for (int y = 0; y < to.height; ++y) {
      for (int x = 0; x < to.width; ++x) {
        state.patches.push_back(
            input.Offset(map, y * spec.stride - spec.padding, x * spec.stride - spec.padding));
        state.pixels.push_back(state.output.Offset(map, y, x));
      }
    }
  }
  state.taps.clear();
  for (int tap = 0; tap < spec.size * spec.size; ++tap) {
    const int first =
        input.Offset(0, tap / spec.size * spec.dilation, tap % spec.size * spec.dilation) -
        input.Offset(0, 0, 0);
    for (int channel = 0; channel < from.channels; ++channel) state.taps.push_back(first + channel);
  }
}

}  // namespace

void Layer::Convolve(const Tensor& input, LayerState& state) const {
  if (state.input != input.shape() || state.output.shape().channels != spec.outputs)
    LayOut(spec, input, state);
  const int pixels = state.output.shape().pixels();
  state.sums.assign(static_cast<size_t>(pixels) * spec.outputs, 0);
  MultiplyAdd({input.data(), state.patches, state.taps}, weights.data(), spec.outputs,
              state.sums.data(), Strided(pixels, spec.outputs));
}

void Layer::Activate(bool is_last, LayerState& state) const {
  convnet::Activate(state.sums.data(), affine(), is_last ? std::numeric_limits<float>::lowest() : 0,
                    state.output.data(), state.pixels);
}

Network::Network(const Architecture& architecture) {
  int inputs = kInputChannels;
  for (const LayerSpec& spec : architecture) {
    Layer& layer = layers.emplace_back(Layer{spec, inputs});
    layer.weights.resize(static_cast<size_t>(layer.depth()) * spec.outputs);
    layer.scales.assign(spec.outputs, 1);
    layer.shifts.resize(spec.outputs);
    inputs = spec.outputs;
  }
}

const Tensor& Network::Run(const Tensor& input, Workspace& workspace) const {
  workspace.resize(layers.size());
  for (size_t i = 0; i < layers.size(); ++i) {
    layers[i].Convolve(i == 0 ? input : workspace[i - 1].output, workspace[i]);
    layers[i].Activate(i + 1 == layers.size(), workspace[i]);
  }
  return workspace.back().output;
}

void Network::Write(ByteWriter& writer) const {
  for (const Layer& layer : layers) {
    for (const Floats* values : {&layer.weights, &layer.scales, &layer.shifts}) {
      writer.Put(std::vector<float>(values->begin(), values->end()));
    }
  }
}

Network Network::Read(ByteReader& reader, const Architecture& architecture) {
  Network network(architecture);
  for (Layer& layer : network.layers) {
    for (Floats* values : {&layer.weights, &layer.scales, &layer.shifts}) {
      const std::vector<float> read = reader.GetVector<float>();
      const auto is_finite = [](float value) { return std::isfinite(value); };
      if (reader.Require(read.size() == values->size() && std::ranges::all_of(read, is_finite))) {
        std::ranges::copy(read, values->begin());
      }
    }
  }
  return network;
}

}  // namespace bocage::convnet
