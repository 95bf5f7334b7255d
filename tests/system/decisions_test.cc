// What the user decides about answers, and what `train` tells of its estimate.
#include <algorithm>

#include "imaging/encode.h"
#include "tests/fixtures/process.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using nlohmann::json;

class Decisions : public testing::Test {
 protected:
  Outcome Run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--db", scratch_ / "db"});
    return Bocage(std::move(arguments));
  }

  void Train() const { ASSERT_EQ(Run({"train", scratch_.WriteShapes("train", 5, 1)}).status, 0); }

  Scratch scratch_;
  const std::string ring_ = scratch_.Write("ring.png", ShapePng("ring", 99));
  const std::string stranger_ = scratch_.Write("stranger.png", ClutterPng(1));
};

TEST_F(Decisions, ConfidenceAndStrictnessDecideWhatIsUnknown) {
  Train();
  const auto ask = [&](const std::string& image, const char* option, const char* value) {
    const json answer = Run({"classify", image, option, value, "--json"}).Json().at(0);
    return std::pair<bool, bool>(answer["unknown"], answer["unsure"]);
  };
  EXPECT_EQ(ask(ring_, "--min-confidence", "0.5"), std::pair(false, false));
  EXPECT_EQ(ask(ring_, "--min-confidence", "1"), std::pair(true, true));
  EXPECT_EQ(ask(ring_, "--strictness", "1"), std::pair(true, false));
  EXPECT_EQ(ask(stranger_, "--strictness", "0.5"), std::pair(true, false));
  EXPECT_EQ(ask(stranger_, "--strictness", "0"), std::pair(false, false));
  const std::string blank = scratch_.Write("blank.png", imaging::EncodePng(Picture(50, 50)));
  EXPECT_EQ(ask(blank, "--strictness", "0"), std::pair(true, false));
  EXPECT_THAT(Run({"classify", ring_, "--min-confidence", "1"}).out,
              HasSubstr("unknown (unsure of: ring)"));
  EXPECT_EQ(Run({"classify", ring_, "--strictness", "1.5"}).status, 2);
  EXPECT_THAT(Run({"classify", ring_, "--strictness", "nan"}).err, HasSubstr("strictness"));
}

TEST_F(Decisions, AnUnknownImageGivesAnExitStatusOnRequest) {
  Train();
  EXPECT_EQ(Run({"classify", ring_, stranger_}).status, 0);
  EXPECT_EQ(Run({"classify", ring_, "--fail-on-unknown"}).status, 0);
  EXPECT_EQ(Run({"classify", ring_, stranger_, "--fail-on-unknown"}).status, 3);
  const std::string broken = scratch_.Write("broken.png", "no image");
  EXPECT_EQ(Run({"classify", broken, stranger_, "--fail-on-unknown"}).status, 1);
}

TEST_F(Decisions, EvaluateTabulatesWhatEachThresholdWouldAnswer) {
  Train();
  const std::string folder = scratch_.WriteShapes("test", 2, 50);
  scratch_.Write("test/ring/stranger.png", ClutterPng(1));
  scratch_.Write("test/ring/wedge.png", ShapePng("wedge", 77));
  const json first = Run({"evaluate", folder, "--json"}).Json().at(0)["thresholds"].at(0);
  EXPECT_EQ(first["min_confidence"], 0);
  EXPECT_NEAR(first["answered"], 0.9, 1e-3);
  EXPECT_NEAR(first["accuracy"], 8.0 / 9, 1e-3);
  const json strict = Run({"evaluate", folder, "--strictness", "1", "--json"}).Json().at(0);
  EXPECT_EQ(strict["thresholds"].at(0)["accuracy"], nullptr);
  EXPECT_THAT(Run({"evaluate", folder}).out, testing::ContainsRegex("0.00 +90.0% +88.9%"));
}

TEST_F(Decisions, TrainTellsRecallsAndWhatGuessingWouldGet) {
  for (int i = 0; i < 18; ++i)
    scratch_.Write(fmt::format("parts/good/{}.png", i), ShapePng("ring", i));
  for (int i = 0; i < 2; ++i)
    scratch_.Write(fmt::format("parts/broken/{}.png", i), ShapePng("cross", i));
  const Outcome trained = Run({"train", scratch_ / "parts"});
  EXPECT_THAT(trained.out, HasSubstr("Always guessing the commonest class would get 90.0%."));
  EXPECT_THAT(trained.out, testing::ContainsRegex("good +18 +[0-9]+ +100.0%"));
  EXPECT_THAT(trained.out, testing::ContainsRegex("Too few separate scenes.*: 'broken'"));
  const json estimate = Run({"models", "show", "--json"}).Json().at(0)["estimate"];
  EXPECT_EQ(estimate["too_few_groups"].at(0), "broken");
  EXPECT_EQ(estimate["classes"].at(0)["images"], 2);
}

}  // namespace
}  // namespace bocage::test
