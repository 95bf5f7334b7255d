#include <cmath>
#include <set>

#include "core/base/portable_math.h"
#include "core/learners/anchored/forest.h"
#include "core/learners/anchored/walker.h"
#include "core/learning/metrics.h"
#include "core/learning/mislabelled.h"
#include "core/learning/sampling.h"
#include "tests/support/anchored_scene.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

// The right class scores `lead` more than the others, give or take normal noise.
std::vector<OutOfFoldScore> NoisyScores(int count, double lead, uint64_t seed) {
  Random random = Seeded(seed);
  std::vector<OutOfFoldScore> held_out(count);
  for (OutOfFoldScore& image : held_out) {
    image = {random.Below(5), std::vector<float>(5)};
    for (float& score : image.scores) {
      for (int i = 0; i < 12; ++i) score += static_cast<float>(random.Uniform(-0.075, 0.075));
    }
    image.scores[image.label] += static_cast<float>(lead);
  }
  return held_out;
}

TEST(Calibration, MakesConfidenceMatchAccuracyOnNewImages) {
  for (const double lead : {0.1, 0.25, 0.5}) {
    const Calibration calibration =
        Calibration::Fit(NoisyScores(2000, lead, 1), std::vector(5, 400));
    ClassificationMetrics metrics;
    int unknown = 0;
    for (auto& [label, scores] : NoisyScores(5000, lead, 2)) {
      unknown += int{IsUnfamiliar(calibration.Apply(scores))};
      metrics.Add(std::to_string(label), std::to_string(ArgMax(scores)), std::ranges::max(scores));
    }
    EXPECT_LT(metrics.CalibrationError(), 0.03) << lead;
    EXPECT_NEAR(unknown, 100, 50) << lead;
  }
}

TEST(Calibration, BiasesASmallClassThatScoresLow) {
  std::vector<OutOfFoldScore> held_out = NoisyScores(2000, 0.4, 1);
  for (OutOfFoldScore& image : held_out) image.scores[2] -= 0.2F;
  const Calibration calibration = Calibration::Fit(held_out, std::vector{100, 100, 4, 100, 100});
  EXPECT_THAT(calibration.class_bias, ElementsAre(0, 0, testing::Gt(0.15), 0, 0));
}

TEST(Calibration, ClaimsNoCertaintyFromAFewWins) {
  std::vector<float> scores = {1, 0};
  Calibration::Fit(std::vector<OutOfFoldScore>{{0, {1, 0}}, {1, {0, 1}}, {0, {1, 0}}, {1, {0, 1}}},
                   std::vector{2, 2})
      .Apply(scores);
  EXPECT_NEAR(scores[0], 5.0 / 6, 0.03);
}

TEST(Calibration, CallsATaskSolvedOnlyIfNearlyAllWinClearly) {
  EXPECT_TRUE(IsSolved(NoisyScores(500, 1, 1)));
  EXPECT_FALSE(IsSolved(NoisyScores(500, 0.5, 1)));
  EXPECT_FALSE(IsSolved({}));
}

TEST(Mislabelled, AreListedEvenIfManyButHardImagesAreNot) {
  for (const auto& [lead, every] : {std::pair{0.25, 1000}, {0.4, 20}, {1.0, 10}}) {
    std::vector<OutOfFoldScore> held_out = NoisyScores(1000, lead, 1);
    for (int i = every - 1; i < 999; i += every) held_out[i].label = (held_out[i].label + 1) % 5;
    const Calibration calibration = Calibration::Fit(held_out, std::vector(5, 200));
    std::vector<int> labels;
    std::vector<std::vector<float>> confidences;
    for (auto& [label, scores] : held_out) {
      calibration.Apply(scores);
      labels.push_back(label);
      confidences.push_back(scores);
    }
    const std::vector<bool> listed = FindMislabelled(labels, confidences);
    std::array<int, 2> by_truth{};
    for (int i = 0; i < 999; ++i) by_truth[int{(i + 1) % every == 0}] += int{listed[i]};
    EXPECT_LE(by_truth[0], 3) << lead;
    EXPECT_GE(by_truth[1], 999 / every / 2) << lead;
  }
}

TEST(ClassificationMetrics, MeasuresCalibrationAndBalance) {
  ClassificationMetrics metrics;
  for (int i = 0; i < 3; ++i) metrics.Add("common", "common", 0.95);
  metrics.Add("rare", "common", 0.55);
  EXPECT_DOUBLE_EQ(metrics.total().Recall(), 0.75);
  EXPECT_DOUBLE_EQ(metrics.BalancedAccuracy(), 0.5);
  EXPECT_DOUBLE_EQ(metrics.BaselineAccuracy(), 0.75);
  EXPECT_NEAR(metrics.CalibrationError(), (3 * 0.05 + 0.55) / 4, 1e-9);
}

TEST(Sampling, AFoldTakesOneOfASmallClassAndNeverItsOnlyImage) {
  const std::vector<int> folds = AssignFolds(std::vector{0, 0, 0, 0, 1, 2, 2}, 3, 0);
  EXPECT_EQ(std::set(folds.begin(), folds.begin() + 4).size(), 4);
  EXPECT_EQ(folds[4], kNeverHeldOut);
  EXPECT_NE(folds[5], folds[6]);
}

TEST(Sampling, ClassesGetEqualViewsAndTheirImagesTakeTurns) {
  std::vector<int> labels(100, 0);
  labels.resize(104, 1);
  std::vector<int> views(labels.size());
  for (const int example : SampleViews(labels, 2, 400, 0, 0)) ++views[example];
  for (size_t i = 0; i < views.size(); ++i) EXPECT_EQ(views[i], labels[i] == 0 ? 2 : 50);
}

TEST(PortableMath, AgreesWithTheLibrary) {
  for (int i = -300; i <= 300; ++i) {
    const double x = i / 100.0;
    EXPECT_NEAR(portable::Exp(9 * x) / std::exp(9 * x), 1, 1e-9);
    EXPECT_NEAR(portable::Log(std::exp(9 * x)), 9 * x, 1e-9);
    EXPECT_NEAR(portable::Sin(x), std::sin(x), 1e-9);
    EXPECT_NEAR(portable::Cos(x), std::cos(x), 1e-9);
  }
}

TEST(GroveBytes, WithARandomChangeAreRefusedOrSafeToWalk) {
  AnchoredScene scene(3);
  const std::string bytes = Encode(scene.grove);
  anchored::Walker walker;
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string changed = bytes;
    changed[scene.random.Below(bytes.size())] = static_cast<char>(scene.random.Below(256));
    const auto grove = Decode<anchored::Grove>(changed, "grove", scene.settings.spec, 3);
    refused += int{!grove.ok()};
    if (!grove.ok()) continue;
    uint32_t anchors = 0;
    for (const LeafHit hit : walker.Walk(*grove, scene.pooled)) anchors += hit.anchors();
    EXPECT_EQ(anchors, anchored::kMaxTrees * anchored::kCells);
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace bocage::test
