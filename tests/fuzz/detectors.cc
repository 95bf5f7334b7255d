// Detectors, and the results that they are made of.
#include <utility>

#include "core/detection/checker_trainer.h"
#include "core/detection/finder_trainer.h"
#include "tests/fuzz/targets.h"
#include "tests/support/anchored_scene.h"

namespace bocage::fuzz {
namespace {

using detection::Detector;

constexpr int kDetectedClasses = 3;

const Detector::Parts& DetectorParts() {
  static const Detector::Parts parts = test::MadeUpDetector(kDetectedClasses);
  return parts;
}

bool UseDetector(const Detector& detector) {
  Random random = test::Seeded(0);
  static const Picture kScene = test::Blobs(80, 60, 3, random);
  for (const auto& [label, confidence, frame] : detector.Detect(kScene, 48)) {
    Require(label >= 0 && label < kDetectedClasses, "an object is of a class");
    RequireShare(confidence);
    Require(frame.left() > -1 && frame.right() < 81 && frame.width > 0, "a frame is in its scene");
  }
  return true;
}

bool RunDetector(std::string_view bytes) {
  const auto detector = Decode<Detector>(bytes, "detector", kDetectedClasses);
  return detector.ok() && UseDetector(*detector);
}

bool RunDetectorResult(std::string_view bytes) {
  Detector::Parts parts = DetectorParts();
  const anchored::Optics& optics = parts.lens.optics;
  if (auto found = Decode<detection::FinderResult>(bytes, "result", optics); found.ok()) {
    parts.finder = std::move(found->finder);
    return UseDetector(Detector(std::move(parts)));
  }
  auto checked = Decode<detection::CheckerResult>(bytes, "result", optics, kDetectedClasses);
  if (!checked.ok()) return false;
  parts.checkers = {std::move(checked->checker)};
  parts.odds = detection::Odds::Fit(checked->trials);
  return UseDetector(Detector(std::move(parts)));
}

std::vector<std::string> DetectorResultSeeds() {
  using enum detection::Trial::Outcome;
  return {
      Encode(detection::FinderResult{DetectorParts().finder, {1, 2}}),
      Encode(detection::CheckerResult{DetectorParts().checkers[0],
                                      {{0.9F, kRight}, {0.4F, kMisnamed}, {0.1F, kFalseAlarm}}})};
}

}  // namespace

std::vector<Target> DetectorTargets() {
  return {{"detector", RunDetector, [] { return std::vector{Encode(Detector(DetectorParts()))}; }},
          {"detector-result", RunDetectorResult, DetectorResultSeeds}};
}

}  // namespace bocage::fuzz
