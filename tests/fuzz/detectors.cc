// Detectors, and the results that they are made of.
#include <utility>

#include "core/learners/detector/proposer_trainer.h"
#include "core/learners/detector/verifier_trainer.h"
#include "core/learners/rcnn/detector.h"
#include "tests/fuzz/targets.h"
#include "tests/support/anchored_scene.h"

namespace bocage::fuzz {
namespace {

using detector::Detector;

constexpr int kDetectedClasses = 3;

const Detector::Parts& DetectorParts() {
  static const Detector::Parts parts = test::MadeUpDetector(kDetectedClasses);
  return parts;
}

const Picture& DetectedScene() {
  Random random = test::Seeded(0);
  static const Picture kScene = test::Blobs(80, 60, 3, random);
  return kScene;
}

bool CheckDetections(std::span<const detector::Detection> found, int classes) {
  for (const auto& [label, confidence, box] : found) {
    Require(label >= 0 && label < classes, "an object is of a class");
    RequireShare(confidence);
    Require(box.left() > -1 && box.right() < 81 && box.width > 0, "a box is in its scene");
  }
  return true;
}

bool UseDetector(const Detector& detector) {
  return CheckDetections(detector.Detect(DetectedScene(), 48), kDetectedClasses);
}

bool RunDetector(std::string_view bytes) {
  const auto detector = Decode<Detector>(bytes, "detector", kDetectedClasses);
  return detector.ok() && UseDetector(*detector);
}

bool RunNetworkDetector(std::string_view bytes) {
  const auto detector = Decode<rcnn::Detector>(bytes, "detector", 1U);
  return detector.ok() &&
         CheckDetections(
             detector->Detect(DetectedScene(), detector->sizes().In(80), nullptr).value(),
             static_cast<int>(detector->labels().size()));
}

std::vector<std::string> NetworkDetectorSeeds() {
  rcnn::Detector::Parts parts = {.labels = {"a", "b"}, .sizes = {.has_cutouts = true}};
  parts.proposer.network.layers.back().shifts[0] = 4;
  parts.verifiers.push_back({convnet::Network(rcnn::Verifier::Architecture(2))});
  return {Encode(rcnn::Detector(std::move(parts)))};
}

bool RunDetectorResult(std::string_view bytes) {
  Detector::Parts parts = DetectorParts();
  const anchored::InputSpec& spec = parts.channel_model.spec;
  if (auto found = Decode<detector::ProposerResult>(bytes, "result", spec); found.ok()) {
    parts.proposer = std::move(found->proposer);
    return UseDetector(Detector(std::move(parts)));
  }
  auto checked = Decode<detector::VerifierResult>(bytes, "result", spec, kDetectedClasses);
  if (!checked.ok()) return false;
  parts.verifiers = {std::move(checked->verifier)};
  parts.calibration = detector::PlattCalibration::Fit(checked->held_out_scores);
  return UseDetector(Detector(std::move(parts)));
}

std::vector<std::string> DetectorResultSeeds() {
  using enum detector::HeldOutScore::Outcome;
  return {Encode(detector::ProposerResult{DetectorParts().proposer, {1, 2}}),
          Encode(detector::VerifierResult{
              DetectorParts().verifiers[0],
              {{0.9F, kCorrect}, {0.4F, kWrongClass}, {0.1F, kFalsePositive}}})};
}

}  // namespace

std::vector<Target> DetectorTargets() {
  return {{"detector", RunDetector, [] { return std::vector{Encode(Detector(DetectorParts()))}; }},
          {"network-detector", RunNetworkDetector, NetworkDetectorSeeds},
          {"detector-result", RunDetectorResult, DetectorResultSeeds}};
}

}  // namespace bocage::fuzz
