#include "tests/reference/convnet.h"

#include <algorithm>
#include <utility>

namespace bocage::reference {
namespace {

float Convolve(const convnet::Layer& layer, const convnet::Tensor& input, int map, int y, int x,
               int output) {
  const auto& [outputs, size, stride, padding, dilation] = layer.spec;
  float sum = 0;
  for (int row = 0; row < layer.depth(); ++row) {
    const int tap = row / layer.inputs;
    const float* pixel = input.At(map, y * stride - padding + tap / size * dilation,
                                  x * stride - padding + tap % size * dilation);
    sum += pixel[row % layer.inputs] * layer.weights[row * outputs + output];
  }
  return sum * layer.scales[output] + layer.shifts[output];
}

}  // namespace

convnet::Tensor RunNetwork(const convnet::Network& network, convnet::Tensor input) {
  for (const convnet::Layer& layer : network.layers) {
    const convnet::LayerSpec& spec = layer.spec;
    const int reach = spec.dilation * (spec.size - 1) + 1 - 2 * spec.padding;
    const convnet::Shape shape = {input.shape().count,
                                  (input.shape().height - reach) / spec.stride + 1,
                                  (input.shape().width - reach) / spec.stride + 1, spec.outputs};
    convnet::Tensor output;
    output.Reshape(shape);
    for (int pixel = 0; pixel < shape.pixels(); ++pixel) {
      const int map = pixel / shape.width / shape.height;
      const int y = pixel / shape.width % shape.height;
      const int x = pixel % shape.width;
      for (int c = 0; c < spec.outputs; ++c) {
        const float value = Convolve(layer, input, map, y, x, c);
        output.At(map, y, x)[c] = &layer == &network.layers.back() ? value : std::max(value, 0.0F);
      }
    }
    input = std::move(output);
  }
  return input;
}

}  // namespace bocage::reference
