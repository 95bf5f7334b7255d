// How an ONNX file is vetted, fed and read.
#include <cstring>
#include <functional>

#include "core/base/digest.h"
#include "onnx/backbone.h"
#include "onnx/preprocessing.h"
#include "tests/fixtures/tiny_backbone.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using Output = TinyBackbone::Output;
using OnnxModel = onnx::v1::Model;
using testing::FloatNear;
using testing::Pointwise;

StatusOr<BackbonePointer> LoadOnnx(const OnnxModel& model,
                                   const std::string& config = TinyBackbone::Config()) {
  ASSIGN_OR_RETURN(std::string package, onnx::MakePackage(model.SerializeAsString(), config));
  return onnx::LoadBackbone(Fingerprint(package), [&] { return package; });
}

// One of the tiny network's layers, done plainly.
FeatureMap Convolve(const FeatureMap& input, const onnx::v1::Tensor& tensor) {
  std::vector<float> weights(tensor.raw_data().size() / sizeof(float));
  std::memcpy(weights.data(), tensor.raw_data().data(), tensor.raw_data().size());
  const auto size = static_cast<int>(tensor.dims(3));
  FeatureMap output{input.columns / size, input.rows / size, TinyBackbone::kChannels};
  for (int cell = 0; cell < output.columns * output.rows; ++cell) {
    auto weight = weights.begin();
    for (int to = 0; to < output.channels; ++to) {
      float sum = 0;
      for (int from = 0; from < input.channels; ++from) {
        for (int i = 0; i < size * size; ++i) {
          sum += *weight++ * input.Cell(cell % output.columns * size + i % size,
                                        cell / output.columns * size + i / size)[from];
        }
      }
      output.cells.push_back(std::max(0.0F, sum));
    }
  }
  return output;
}

TEST(Onnx, MapsTokensAndAClassifiersInnerMapAllGiveWhatThePlainSumsDo) {
  Random random = Seeded(1);
  const Picture picture = Blobs(48, 32, 3, random);
  FeatureMap expected{picture.width, picture.height, 3};
  for (const float level : picture.pixels) expected.cells.push_back(level / 127.5F - 1);
  const OnnxModel plain = TinyBackbone().Make();
  for (const onnx::v1::Tensor& layer : plain.graph().initializer())
    expected = Convolve(expected, layer);

  for (const Output output : {Output::kMap, Output::kTokens, Output::kLogits}) {
    for (const bool channels_last : {false, true}) {
      const TinyBackbone network{.output = output, .channels_last = channels_last};
      const FeatureMap map = Ok(Ok(LoadOnnx(network.Make()))->Run(picture));
      EXPECT_EQ(std::pair(map.columns, map.rows), std::pair(6, 4));
      EXPECT_THAT(map.cells, Pointwise(FloatNear(1e-3F), expected.cells));
      EXPECT_EQ(map.class_token.size(), output == Output::kTokens ? TinyBackbone::kChannels : 0);
    }
  }
}

TEST(Onnx, AGraphsOwnSizeOverrulesItsConfiguration) {
  const BackbonePointer fixed =
      Ok(LoadOnnx(TinyBackbone{.takes_any_size = false}.Make(), R"({"size": 224})"));
  EXPECT_FALSE(fixed->takes_any_size());
  EXPECT_EQ(Ok(fixed->Map(Picture(300, 7))).columns, TinyBackbone::kSide / TinyBackbone::kStride);
  EXPECT_EQ(Ok(LoadOnnx(TinyBackbone().Make()))->shape().stride, TinyBackbone::kStride);
}

TEST(Onnx, ReadsTheConfigurationsThatHubsHave) {
  const auto size_in = [](std::string_view json) {
    const auto read = Ok(onnx::Preprocessing::Parse(json));
    return std::pair(read.width, read.height);
  };
  EXPECT_EQ(size_in(R"({"size": 224, "crop_size": null})"), std::pair(224, 224));
  EXPECT_EQ(size_in("\xEF\xBB\xBF{\"size\": {\"height\": 96, \"width\": 128}}\r\n"),
            std::pair(128, 96));
  EXPECT_EQ(
      size_in(R"({"size": {"shortest_edge": 256}, "crop_size": {"height": 224, "width": 224}})"),
      std::pair(224, 224));
  EXPECT_EQ(
      size_in(R"({"size": {"shortest_edge": 256}, "crop_size": 224, "do_center_crop": false})"),
      std::pair(256, 256));

  Picture pixel(1, 1, 3);
  pixel.pixels = {255, 51, 0};
  const auto fed = [&](std::string_view json) {
    return Ok(onnx::Preprocessing::Parse(json)).Apply(pixel).values;
  };
  EXPECT_THAT(fed(R"({"image_mean": [0.5, 0.1, 0], "image_std": [0.25, 0.1, 1]})"),
              Pointwise(FloatNear(1e-5F), {2.0F, 1.0F, 0.0F}));
  EXPECT_THAT(
      fed(R"({"do_rescale": false, "do_normalize": false, "image_mean": 9, "do_flip_channel_order": true})"),
      ElementsAre(0, 51, 255));
  EXPECT_THAT(fed(R"({"image_mean": 0.2, "image_std": 0.5, "include_top": true})"),
              Pointwise(FloatNear(1e-5F), {3.2F, 0.0F, -0.8F}));
  EXPECT_THAT(fed(R"({"rescale_factor": 0.00784313725, "rescale_offset": true})"),
              Pointwise(FloatNear(1e-5F), {1.0F, -0.6F, -1.0F}));
}

TEST(Onnx, ValuesThatOverflowOnOnePictureBecomeZero) {
  OnnxModel model = TinyBackbone().Make();
  std::ranges::fill(*model.mutable_graph()->mutable_initializer(0)->mutable_raw_data(), '\x70');
  Picture white(32, 32, 3);
  std::ranges::fill(white.pixels, 255);
  EXPECT_THAT(Ok(Ok(LoadOnnx(model))->Run(white)).cells, testing::Each(0));
}

TEST(Onnx, RefusesWithTheReason) {
  using Change = std::function<void(onnx::v1::Graph&)>;
  const auto input_type = [](onnx::v1::Graph& graph) {
    return graph.mutable_input(0)->mutable_type()->mutable_tensor_type();
  };
  const std::vector<std::pair<std::string, Change>> cases = {
      {"outside files", [](auto& graph) { graph.mutable_initializer(0)->set_data_location(1); }},
      {"outside files",
       [](auto& graph) {
         auto& branch = *graph.mutable_node(0)->add_attribute()->mutable_g();
         branch.add_node()
             ->add_attribute()
             ->mutable_sparse_tensor()
             ->mutable_values()
             ->add_external_data("");
       }},
      {"outside files", [](auto& graph) { graph.mutable_node(0)->set_op_type("EPContext"); }},
      {"custom operator acme.Conv", [](auto& graph) { graph.mutable_node(0)->set_domain("acme"); }},
      {"Loop", [](auto& graph) { graph.mutable_node(0)->set_op_type("Loop"); }},
      {"Sharpen", [](auto& graph) { graph.mutable_node(0)->set_op_type("Sharpen"); }},
      {"takes no image", [&](auto& graph) { input_type(graph)->set_elem_type(7); }},
      {"takes no image",
       [&](auto& graph) { input_type(graph)->mutable_shape()->mutable_dim()->RemoveLast(); }},
      {"takes 2 inputs", [](auto& graph) { graph.add_input()->set_name("input_ids"); }},
      {"not finite",
       [](auto& graph) {
         std::ranges::fill(*graph.mutable_initializer(1)->mutable_raw_data(), '\x7e');
       }},
  };
  for (const auto& [reason, change] : cases) {
    OnnxModel model = TinyBackbone().Make();
    change(*model.mutable_graph());
    EXPECT_TRUE(Fails(LoadOnnx(model), Code::kInvalidArgument, reason)) << reason;
  }
  const std::string whole = TinyBackbone().Make().SerializeAsString();
  for (const std::string& file :
       {std::string(), std::string("version https://git-lfs"), whole.substr(0, whole.size() / 2)})
    EXPECT_TRUE(Fails(onnx::MakePackage(file, "{}"), Code::kInvalidArgument, "not an ONNX model"));
  for (const auto& [config, reason] : {std::pair("size: 3", "not a JSON object"),
                                       {R"({"size": "big"})", "wrong kind"},
                                       {R"({"size": 64, "image_std": 0})", "zero"},
                                       {R"({"size": 5000})", "from 16 to 1024"},
                                       {"{}", "from 16 to 1024"}}) {
    EXPECT_TRUE(Fails(onnx::MakePackage(whole, config), Code::kInvalidArgument, reason)) << config;
  }
}

TEST(Onnx, AProcessLoadsABackboneOnceAndOnlyUnderItsOwnDigest) {
  const std::string package = Ok(onnx::MakePackage(
      TinyBackbone{.seed = 9}.Make().SerializeAsString(), TinyBackbone::Config()));
  int fetches = 0;
  const auto fetch = [&] {
    ++fetches;
    return std::string(package);
  };
  const BackbonePointer first = Ok(onnx::LoadBackbone(Fingerprint(package), fetch));
  EXPECT_EQ(Ok(onnx::LoadBackbone(Fingerprint(package), fetch)), first);
  EXPECT_EQ(fetches, 1);
  EXPECT_TRUE(Fails(onnx::LoadBackbone(Fingerprint("another"), fetch), Code::kDataLoss, "damaged"));
}

}  // namespace
}  // namespace bocage::test
