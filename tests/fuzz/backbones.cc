// The parts of models that use a backbone, with a stand-in for the network.
#include "core/learners/backbone/classifier.h"
#include "core/learners/rcnn/rescorer.h"
#include "tests/fuzz/targets.h"
#include "tests/support/pictures.h"

namespace bocage::fuzz {
namespace {

constexpr int kBackboneClasses = 2;

// Its map is the picture itself.
class PixelBackbone final : public Backbone {
 public:
  PixelBackbone() : Backbone("digest", {4, 4, 1}) {}

  StatusOr<FeatureMap> Run(const Picture& picture) const override {
    return FeatureMap{picture.width,
                      picture.height,
                      picture.channels,
                      {picture.pixels.begin(), picture.pixels.end()}};
  }
};

Picture BackboneScene() {
  Random random = test::Seeded(0);
  return test::Blobs(40, 30, 3, random);
}

KernelRidge MadeUpRidge(int vector_size, int outputs) {
  const std::vector<PooledVector> vectors = {{std::vector<int8_t>(vector_size, 9)}};
  return KernelRidge::Fit(vectors, 1, [&](const Plane&) { return Plane(outputs, 1); });
}

bool RunBackboneClassifier(std::string_view bytes) {
  const auto classifier = Decode<backbone::Classifier>(bytes, "classifier", kBackboneClasses);
  if (!classifier.ok()) return false;
  static const FeatureMap kMap = PixelBackbone().Map(BackboneScene()).value();
  const StatusOr<Prediction> joined = classifier->Join({{0.3F, 0.7F}, 0.6F}, kMap);
  if (!joined.ok()) return false;
  for (const float confidence : joined->confidences) RequireShare(confidence);
  RequireShare(joined->familiarity);
  Evidence evidence{.votes = Picture(8, 8)};
  classifier->Explain(kMap, 1, evidence);
  return true;
}

std::vector<std::string> BackboneClassifierSeeds() {
  return {Encode(backbone::Classifier({"digest",
                                       MadeUpRidge(3, kBackboneClasses),
                                       {0.5F, 0.1F},
                                       backbone::Fusion::Fit({}, std::vector{1, 1})}))};
}

bool RunRescorer(std::string_view bytes) {
  const auto rescorer = Decode<rcnn::Rescorer>(bytes, "rescorer", kBackboneClasses);
  if (!rescorer.ok()) return false;
  static const rcnn::Planes kScene = detector::PlanesOf(BackboneScene(), /*in_colour=*/true);
  const auto verify = [](const Box& box) { return rcnn::Detection{1, 0.6F, box}; };
  const auto run = [&](const Box& box) { return rescorer->Run(PixelBackbone(), kScene, box); };
  const auto found = rescorer->Rescore(verify({20, 15, 12, 10}), kScene, run, verify);
  if (!found.ok()) return false;
  RequireShare(found->confidence);
  Require(found->label < kBackboneClasses && found->box.area() >= 1,
          "a box has a class and an area");
  return true;
}

std::vector<std::string> RescorerSeeds() {
  return {Encode(rcnn::Rescorer{
      "digest", MadeUpRidge(15, rcnn::Rescorer::CountOutputs(kBackboneClasses)), {1, 2}, true})};
}

}  // namespace

std::vector<Target> BackboneTargets() {
  return {{"backbone-classifier", RunBackboneClassifier, BackboneClassifierSeeds},
          {"rescorer", RunRescorer, RescorerSeeds}};
}

}  // namespace bocage::fuzz
