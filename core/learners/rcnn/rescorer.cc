#include "core/learners/rcnn/rescorer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/image/resize.h"
#include "core/learning/calibration.h"

namespace bocage::rcnn {
namespace {

constexpr float kMinConfidenceToCorrect = 0.01F;

// A map is summed with five weightings: a bell, and its first two derivatives each way.
constexpr int kMoments = 5;
using Profile = std::array<std::vector<float>, 3>;

Profile ProfileOf(int cells) {
  Profile profile;
  float mean_square = 0;
  for (int i = 0; i < cells; ++i) {
    const float place =
        static_cast<float>(2 * i + 1 - cells) / static_cast<float>(std::max(1, cells - 1));
    profile[0].push_back(static_cast<float>(portable::Exp(-place * place)));
    profile[1].push_back(place);
    profile[2].push_back(place * place);
    mean_square += place * place / static_cast<float>(cells);
  }
  for (float& square : profile[2]) square -= mean_square;
  for (std::vector<float>& weights : profile) SetLength(weights, 1);
  return profile;
}

Detection Join(const Detection& verified, int label, float margin,
               const Rescorer::Weights& weights) {
  // What is left of the verifiers' confidence for a class that they did not name.
  constexpr float kOtherClassShare = 0.05F;
  const float confidence = verified.confidence * (label == verified.label ? 1 : kOtherClassShare);
  const float logit = weights.verifiers * Logit(confidence) + weights.margin * margin;
  return {label, Sigmoid(logit), verified.box};
}

// The likelier of the verifiers' class and the ridge's.
Detection Join(const Detection& verified, std::span<const float> outputs,
               const Rescorer::Weights& weights) {
  const std::span<const float> scores = outputs.first(outputs.size() - Rescorer::kDeltaSize);
  const auto as = [&](int label) { return Join(verified, label, Margin(scores, label), weights); };
  return std::ranges::max(as(verified.label), as(ArgMax(scores.first(scores.size() - 1))), {},
                          &Detection::confidence);
}

Box Midway(const Box& a, const Box& b) {
  return {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.width + b.width) / 2, (a.height + b.height) / 2};
}

}  // namespace

Picture CropBox(const Backbone& backbone, const AugmentedScene& scene, const Box& box) {
  constexpr double kContext = 1.5;
  // One object fills the crop, so this share of the usual side is enough, and takes half the time.
  constexpr double kScale = 0.7;
  const Backbone::Shape& usual = backbone.shape();
  const auto scaled = [&](int side) {
    if (!backbone.takes_any_size()) return side;
    return usual.stride * std::max(1, static_cast<int>(std::lround(kScale * side / usual.stride)));
  };
  const int columns = scaled(usual.width);
  const int rows = scaled(usual.height);
  const double width = kContext * box.width;
  const double height = kContext * box.height;
  return scene.Crop({width / columns, 0, 0, height / rows, box.x - width / 2, box.y - height / 2},
                    columns, rows);
}

StatusOr<PooledVector> DescribeCrop(const Backbone& backbone, const Picture& crop,
                                    bool is_from_cutouts) {
  // Pasted objects and photographed ones differ most in their finest detail, so that is left out.
  const auto halved = [&] { return Resize(crop, (crop.width + 1) / 2, (crop.height + 1) / 2); };
  ASSIGN_OR_RETURN(
      const FeatureMap map,
      backbone.Run(is_from_cutouts ? Resize(halved(), crop.width, crop.height) : crop));
  const Profile across = ProfileOf(map.columns);
  const Profile down = ProfileOf(map.rows);
  // Any channels past this are added to earlier ones.
  const int channels = std::min(map.channels, Backbone::kMaxVectorSize / kMoments);
  std::vector<float> vector(static_cast<size_t>(kMoments) * channels);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.columns; ++x) {
      const std::array<float, kMoments> weights = {
          across[0][x] * down[0][y], across[1][x] * down[0][y], across[0][x] * down[1][y],
          across[2][x] * down[0][y], across[0][x] * down[2][y]};
      const std::span<const float> cell = map.Cell(x, y);
      for (int first = 0; first < map.channels; first += channels) {
        for (int moment = 0; moment < kMoments; ++moment) {
          for (int i = 0; i < std::min(channels, map.channels - first); ++i)
            vector[moment * channels + i] += weights[moment] * cell[first + i];
        }
      }
    }
  }
  SetLength(std::span(vector).first(channels), 1);
  SetLength(std::span(vector).subspan(channels), 1);
  return PooledVector::Of(vector);
}

StatusOr<std::vector<float>> Rescorer::Run(const Backbone& network, const Planes& scene,
                                           const Box& box) const {
  ASSIGN_OR_RETURN(
      const PooledVector vector,
      DescribeCrop(network, CropBox(network, AugmentedScene(scene), box), is_from_cutouts));
  if (std::ssize(vector.values) != ridge.vector_size())
    return Error(Code::kDataLoss, "the model does not fit its backbone");
  return ridge.Scores(ridge.Cosines(vector));
}

StatusOr<Detection> Rescorer::Rescore(Detection verified, const Planes& scene, const RunOnBox& run,
                                      const VerifyBox& verify) const {
  // A usual margin, of the sign that it would have.
  constexpr float kClearMargin = 0.8F;
  if (std::min(verified.confidence, 1 - verified.confidence) < weights.certainty)
    return Join(verified, verified.label, std::copysign(kClearMargin, verified.confidence - 0.5F),
                weights);

  const auto corrected = [&](const Box& box, const std::vector<float>& outputs) {
    return ClipTo(ApplyDelta(box, &outputs[outputs.size() - kDeltaSize]), scene[0].width(),
                  scene[0].height());
  };
  ASSIGN_OR_RETURN(std::vector<float> outputs, run(verified.box));
  const Detection first = Join(verified, outputs, weights);
  const Box moved = corrected(verified.box, outputs);
  if (!is_from_cutouts || first.confidence < kMinConfidenceToCorrect || moved.area() < 1)
    return first;

  // Verifiers that have seen only pasted objects often take a part of a real one for the whole. So
  // the backbone moves the box, and then both look again, and each has half a say in where it lies.
  ASSIGN_OR_RETURN(outputs, run(moved));
  verified = verify(moved);
  verified.box = Midway(verified.box, corrected(moved, outputs));
  return verified.box.area() < 1 ? first : Join(verified, outputs, weights);
}

void Rescorer::Write(ByteWriter& writer) const {
  writer.PutString(backbone);
  writer.Put(ridge, weights.verifiers, weights.margin, weights.certainty, uint8_t{is_from_cutouts});
}

Rescorer Rescorer::Read(ByteReader& reader, int class_count) {
  Rescorer read{std::string(reader.GetString()),
                KernelRidge::Read(reader, CountOutputs(class_count))};
  reader.Require(!read.backbone.empty());
  auto& [verifiers, margin, certainty] = read.weights;
  for (float* weight : {&verifiers, &margin, &certainty}) {
    *weight = reader.Get<float>();
    reader.Require(std::abs(*weight) < 100);
  }
  read.is_from_cutouts = reader.Get<uint8_t>() != 0;
  return read;
}

}  // namespace bocage::rcnn
