#include "core/convnet/network.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace bocage::convnet {
namespace {

// Where each of an axis's output pixels is, or each tile. A tile's two pixels are `dilation` apart.
std::vector<int> PlacesAlong(int length, int dilation, bool in_tiles) {
  std::vector<int> places;
  for (int i = 0; i < length; ++i) {
    if (!in_tiles) {
      places.push_back(i);
    } else if (i % (2 * dilation) < dilation) {
      // One that would jut out overlaps its neighbour instead.
      places.push_back(i + dilation < length ? i : i - dilation);
    }
  }
  return places;
}

void LayOut(const LayerSpec& spec, const Tensor& input, bool in_tiles, LayerState& state) {
  if (state.input == input.shape() && state.output.shape().channels == spec.outputs) return;
  const Shape& from = state.input = input.shape();
  const auto length = [&](int before) {
    return (before + 2 * spec.padding - spec.dilation * (spec.size - 1) - 1) / spec.stride + 1;
  };
  const Shape to = {from.count, length(from.height), length(from.width), spec.outputs};
  state.output.Reshape(to);
  const std::vector<int> rows = PlacesAlong(to.height, spec.dilation, in_tiles);
  const std::vector<int> columns = PlacesAlong(to.width, spec.dilation, in_tiles);
  state.patches.resize(to.count * rows.size() * columns.size());
  state.pixels.resize(state.patches.size());
  int* patch = state.patches.data();
  int* pixel = state.pixels.data();
  const int patch_step = spec.stride * from.channels;
  for (int map = 0; map < to.count; ++map) {
    for (const int y : rows) {
      const int first_patch = input.Offset(map, y * spec.stride - spec.padding, -spec.padding);
      const int first_pixel = state.output.Offset(map, y, 0);
      for (const int x : columns) {
        *patch++ = first_patch + x * patch_step;
        *pixel++ = first_pixel + x * to.channels;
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

Activation ActivationOf(const Layer& layer, bool is_last) {
  return {layer.affine(), is_last ? std::numeric_limits<float>::lowest() : 0};
}

template <typename Float>
Tiles<Float> TilesOf(const Tensor& tensor, Float* data, Offsets corners, int dilation) {
  const int origin = tensor.Offset(0, 0, 0);
  return {data, corners, tensor.Offset(0, 0, dilation) - origin,
          tensor.Offset(0, dilation, 0) - origin};
}

}  // namespace

void Layer::Convolve(const Tensor& input, LayerState& state) const {
  LayOut(spec, input, /*in_tiles=*/false, state);
  const int pixels = state.output.shape().pixels();
  state.sums.assign(static_cast<size_t>(pixels) * spec.outputs, 0);
  MultiplyAdd({input.data(), state.patches, state.taps}, weights.data(), spec.outputs,
              state.sums.data(), Strided(pixels, spec.outputs));
}

void Layer::Activate(bool is_last, LayerState& state) const {
  convnet::Activate(state.sums.data(), ActivationOf(*this, is_last), state.output.data(),
                    state.pixels);
}

void Layer::Run(const Tensor& input, bool is_last, LayerState& state) const {
  const bool in_tiles = !tile_weights.empty() &&
                        std::min(input.shape().height, input.shape().width) >= 2 * spec.dilation;
  LayOut(spec, input, in_tiles, state);
  const Activation activation = ActivationOf(*this, is_last);
  Tensor& output = state.output;
  if (in_tiles) {
    ConvolveTiles(TilesOf(input, input.data(), state.patches, spec.dilation), inputs,
                  tile_weights.data(), activation,
                  TilesOf(output, output.data(), state.pixels, spec.dilation));
  } else {
    MultiplyActivate({input.data(), state.patches, state.taps}, weights.data(), activation,
                     output.data(), state.pixels);
  }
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
  Prepare();
}

void Network::Prepare() {
  for (Layer& layer : layers) {
    const LayerSpec& spec = layer.spec;
    if (spec.size == 3 && spec.stride == 1 && spec.padding == spec.dilation &&
        layer.inputs % kChannelStep == 0) {
      layer.tile_weights = TransformWeights(layer.weights);
    }
  }
}

const Tensor& Network::Run(const Tensor& input, Workspace& workspace) const {
  workspace.resize(layers.size());
  for (size_t i = 0; i < layers.size(); ++i) {
    layers[i].Run(i == 0 ? input : workspace[i - 1].output, i + 1 == layers.size(), workspace[i]);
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
  network.Prepare();
  return network;
}

}  // namespace bocage::convnet
