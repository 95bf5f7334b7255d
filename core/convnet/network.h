// A plain stack of convolutions, each but the last followed by a ReLU.
#pragma once

#include <vector>

#include "core/base/bytes.h"
#include "core/convnet/kernels.h"
#include "core/convnet/tensor.h"

namespace bocage::convnet {

// Red, green and blue.
inline constexpr int kInputChannels = 3;

struct LayerSpec {
  int outputs = 0;  // A multiple of kChannelStep.
  int size = 3;
  int stride = 1;
  int padding = 1;  // At most Tensor::kBorder.
  int dilation = 1;
};

using Architecture = std::vector<LayerSpec>;

// A last layer with room for this many outputs.
inline LayerSpec Head(int outputs) {
  return {(outputs + kChannelStep - 1) / kChannelStep * kChannelStep, 1, 1, 0};
}

// One layer's working memory, which is kept from one batch to the next. It serves either training
// or Run, which may take a tile of 2 by 2 pixels for each pixel below.
struct LayerState {
  Shape input;
  std::vector<int> patches;  // Where in the input each output pixel's patch starts.
  std::vector<int> taps;     // Where in a patch each row of weights applies.
  std::vector<int> pixels;   // Where in the output each of its pixels is.
  Floats sums;               // In training: of each output pixel, before scales and shifts.
  Tensor output;
};

using Workspace = std::vector<LayerState>;

struct Layer {
  // Sets state.sums, and shapes state.output.
  void Convolve(const Tensor& input, LayerState& state) const;
  // Sets state.output from state.sums.
  void Activate(bool is_last, LayerState& state) const;
  // Both at once, and faster. The result may differ by rounding.
  void Run(const Tensor& input, bool is_last, LayerState& state) const;

  ChannelAffine affine() const { return {scales.data(), shifts.data(), spec.outputs}; }
  int depth() const { return spec.size * spec.size * inputs; }

  LayerSpec spec;
  int inputs = 0;
  Floats weights;  // A row of outputs for each row, column and channel of a patch.
  Floats scales;
  Floats shifts;
  Floats tile_weights;  // Empty unless the layer suits ConvolveTiles.
};

struct Network {
  // With weights of zero.
  explicit Network(const Architecture& architecture);

  // Call it once the weights have changed, before Run.
  void Prepare();

  // The result lives in `workspace`.
  const Tensor& Run(const Tensor& input, Workspace& workspace) const;

  void Write(ByteWriter& writer) const;
  static Network Read(ByteReader& reader, const Architecture& architecture);

  std::vector<Layer> layers;
};

}  // namespace bocage::convnet
