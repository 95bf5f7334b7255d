#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/convnet/trainer.h"
#include "tests/reference/convnet.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using convnet::Tensor;

Tensor RandomTensor(const convnet::Shape& shape, Random& random) {
  Tensor tensor;
  tensor.Reshape(shape);
  for (int row = 0; row < shape.count * shape.height; ++row) {
    std::generate_n(tensor.At(row / shape.height, row % shape.height), shape.width * shape.channels,
                    [&] { return random.Uniform(-1, 1); });
  }
  return tensor;
}

std::vector<float> ValuesOf(const Tensor& tensor) {
  return {tensor.data(), tensor.data() + tensor.size()};
}

class Convnet : public testing::Test {
 protected:
  convnet::Network Train() const {
    convnet::Trainer trainer(layers_, 3, Seeded(2));
    for (int step = 0; step < 3; ++step) {
      trainer.Forward(input_);
      trainer.Backward(input_, gradient_);
    }
    return std::move(trainer).Finish();
  }

  const convnet::Architecture layers_ = {{.outputs = 16, .size = 4, .stride = 2},
                                         {.outputs = 48, .stride = 2},
                                         {.outputs = 16},
                                         {.outputs = 32, .padding = 2, .dilation = 2},
                                         convnet::Head(5)};
  Random random_ = Seeded(1);
  const Tensor input_ = RandomTensor({5, 14, 18, 3}, random_);
  const Tensor gradient_ = RandomTensor({5, 4, 5, 16}, random_);
};

TEST_F(Convnet, RunsAsThePlainDefinitionDoesAtAnySizeAndToTheSameBitsOnEveryTarget) {
  const convnet::Network network = Train();
  convnet::Workspace workspace;  // One size must leave nothing behind for the next.
  for (const auto& [height, width] : {std::pair(44, 52), {2, 30}, {16, 28}, {12, 8}, {24, 20}}) {
    const Tensor input = RandomTensor({2, height, width, 3}, random_);
    const std::vector<float> outputs = ValuesOf(network.Run(input, workspace));
    EXPECT_THAT(outputs, testing::Pointwise(testing::FloatNear(1e-4F),
                                            ValuesOf(reference::RunNetwork(network, input))));
    OnEveryTarget([&] { EXPECT_EQ(ValuesOf(network.Run(input, workspace)), outputs); });
  }
}

TEST_F(Convnet, TrainsToTheSameBitsOnEveryTarget) {
  const std::string bytes = Encode(Train());
  OnEveryTarget([&] { EXPECT_TRUE(Encode(Train()) == bytes); });
  EXPECT_TRUE(Encode(Ok(Decode<convnet::Network>(bytes, "network", layers_))) == bytes);
}

TEST_F(Convnet, GradientsAgreeWithFiniteDifferences) {
  convnet::Trainer stepped(layers_, 1, Seeded(2));
  stepped.Forward(input_);
  stepped.Backward(input_, gradient_);
  const std::vector<float> weights = ValuesOf(gradient_);
  for (int layer = 0; layer < std::ssize(layers_); ++layer) {
    const convnet::Floats& gradient = stepped.weight_gradient(layer);
    const double norm =
        std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
    const auto loss_at = [&](double distance) {
      convnet::Trainer moved(layers_, 1, Seeded(2));
      for (size_t i = 0; i < gradient.size(); ++i) {
        moved.weights(layer)[i] += static_cast<float>(distance * gradient[i] / norm);
      }
      const std::vector<float> outputs = ValuesOf(moved.Forward(input_));
      return std::inner_product(outputs.begin(), outputs.end(), weights.begin(), 0.0);
    };
    EXPECT_NEAR((loss_at(1e-3) - loss_at(-1e-3)) / 2e-3, norm, 0.02 * norm) << layer;
  }
}

}  // namespace
}  // namespace bocage::test
