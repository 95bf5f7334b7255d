#include <cmath>
#include <set>

#include "core/base/portable_math.h"
#include "core/forest/anchored/forest.h"
#include "core/forest/anchored/lessons.h"
#include "core/forest/anchored/walker.h"
#include "core/forest/scorecard.h"
#include "tests/support/anchored_scene.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

using anchored::Calibration;
using anchored::Trial;

// The right class scores `lead` more than the others, give or take normal noise.
std::vector<Trial> NoisyTrials(int count, double lead, uint64_t seed) {
  Random random = Seeded(seed);
  std::vector<Trial> trials(count);
  for (Trial& trial : trials) {
    trial = {random.Below(5), std::vector<float>(5)};
    for (float& score : trial.scores) {
      for (int i = 0; i < 12; ++i) score += static_cast<float>(random.Uniform(-0.075, 0.075));
    }
    trial.scores[trial.label] += static_cast<float>(lead);
  }
  return trials;
}

TEST(Calibration, MakesConfidenceMatchAccuracyOnNewImages) {
  for (const double lead : {0.1, 0.25, 0.5}) {
    const Calibration calibration =
        Calibration::Fit(NoisyTrials(2000, lead, 1), std::vector(5, 400));
    Scorecard scorecard;
    int unknown = 0;
    for (auto& [label, scores] : NoisyTrials(5000, lead, 2)) {
      unknown += int{calibration.Apply(scores)};
      scorecard.Add(std::to_string(label), std::to_string(anchored::Winner(scores)),
                    std::ranges::max(scores));
    }
    EXPECT_LT(scorecard.CalibrationError(), 0.03) << lead;
    EXPECT_NEAR(unknown, 100, 50) << lead;
  }
}

TEST(Calibration, LiftsASmallClassThatScoresLow) {
  std::vector<Trial> trials = NoisyTrials(2000, 0.4, 1);
  for (Trial& trial : trials) trial.scores[2] -= 0.2F;
  const Calibration calibration = Calibration::Fit(trials, std::vector{100, 100, 4, 100, 100});
  EXPECT_THAT(calibration.lifts, ElementsAre(0, 0, testing::Gt(0.15), 0, 0));
}

TEST(Calibration, ClaimsNoCertaintyFromAFewWins) {
  std::vector<float> scores = {1, 0};
  Calibration::Fit(std::vector<Trial>{{0, {1, 0}}, {1, {0, 1}}, {0, {1, 0}}, {1, {0, 1}}},
                   std::vector{2, 2})
      .Apply(scores);
  EXPECT_NEAR(scores[0], 5.0 / 6, 0.03);
}

TEST(Calibration, CallsATaskSolvedOnlyIfNearlyAllWinClearly) {
  EXPECT_TRUE(IsSolved(NoisyTrials(500, 1, 1)));
  EXPECT_FALSE(IsSolved(NoisyTrials(500, 0.5, 1)));
  EXPECT_FALSE(anchored::IsSolved({}));
}

TEST(Scorecard, MeasuresCalibrationAndBalance) {
  Scorecard scorecard;
  for (int i = 0; i < 3; ++i) scorecard.Add("common", "common", 0.95);
  scorecard.Add("rare", "common", 0.55);
  EXPECT_DOUBLE_EQ(scorecard.total().Recall(), 0.75);
  EXPECT_DOUBLE_EQ(scorecard.BalancedAccuracy(), 0.5);
  EXPECT_NEAR(scorecard.CalibrationError(), (3 * 0.05 + 0.55) / 4, 1e-9);
}

TEST(Lessons, AFoldTakesOneOfASmallClassAndNeverItsOnlyImage) {
  const std::vector<int> folds = anchored::DealFolds(std::vector{0, 0, 0, 0, 1, 2, 2}, 3, 0);
  EXPECT_EQ(std::set(folds.begin(), folds.begin() + 4).size(), 4);
  EXPECT_EQ(folds[4], anchored::kNeverHeldOut);
  EXPECT_NE(folds[5], folds[6]);
}

TEST(Lessons, ClassesGetEqualViewsAndTheirImagesTakeTurns) {
  std::vector<int> labels(100, 0);
  labels.resize(104, 1);
  std::vector<int> views(labels.size());
  for (const int example : anchored::DealViews(labels, 2, 400, 0, 0)) ++views[example];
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
    const auto grove = Decode<anchored::Grove>(changed, "grove", scene.settings.optics, 3);
    refused += int{!grove.ok()};
    if (!grove.ok()) continue;
    uint32_t anchors = 0;
    for (const anchored::Hit hit : walker.Walk(*grove, scene.pooled)) anchors += hit.anchors();
    EXPECT_EQ(anchors, anchored::kMostTrees * anchored::kCells);
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace bocage::test
