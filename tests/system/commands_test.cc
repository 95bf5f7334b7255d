#include <filesystem>
#include <set>

#include "cli/files.h"
#include "tests/fixtures/process.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using nlohmann::json;

class Commands : public testing::Test {
 protected:
  std::vector<json> Run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--db", db_});
    return BocageJson(std::move(arguments));
  }

  Scratch scratch_;
  const std::string db_ = scratch_ / "db";
  const std::string train_ = scratch_.WriteShapes("train", 8, 1);
};

Picture ReadPicture(const std::string& path) { return Ok(cli::ReadImage(path)).picture; }

TEST_F(Commands, TrainThenClassifyEvaluateAndSearch) {
  const std::string test = scratch_.WriteShapes("test", 3, 2);
  const json trained = Run({"train", train_}).back();
  EXPECT_EQ(trained["fingerprint"].get<std::string>().size(), 64);

  const json answer = Run({"classify", test + "/ring/0.png", "--explain", scratch_ / "why"}).at(0);
  EXPECT_EQ(answer["image"], test + "/ring/0.png");
  EXPECT_EQ(answer["label"], "ring");
  EXPECT_EQ(answer["unknown"], false);
  EXPECT_EQ(answer["model"], trained["model"]);
  EXPECT_EQ(answer["top"].size(), 3);
  EXPECT_EQ(answer["top"][0]["confidence"], answer["confidence"]);
  EXPECT_EQ(ReadPicture(answer["explanation"]).channels, 3);

  std::filesystem::rename(test + "/ring/0.png", test + "/cross/9.png");
  const json figures = Run({"evaluate", test}).at(0);
  EXPECT_EQ(figures["images"], 12);
  EXPECT_NEAR(figures["accuracy"].get<double>(), 11.0 / 12, 1e-6);
  EXPECT_EQ(figures["classes"][0],
            json({{"label", "cross"}, {"images", 4}, {"precision", 1}, {"recall", 0.75}}));
  EXPECT_EQ(figures["confusions"],
            json::array({{{"label", "cross"}, {"answer", "ring"}, {"images", 1}}}));

  const json matches = Run({"search", train_ + "/wedge/5.png", "-k", "2"}).at(0)["matches"];
  EXPECT_EQ(matches.size(), 2);
  EXPECT_EQ(matches[0]["id"], train_ + "/wedge/5.png");
  EXPECT_EQ(matches[0]["label"], "wedge");
  EXPECT_EQ(matches[0]["score"], 1);
}

TEST_F(Commands, TrainUsesWhatTheFolderHoldsNowOrAllThatIsStored) {
  const json all = Run({"train", train_}).back();
  std::filesystem::remove_all(train_ + "/ring");
  EXPECT_EQ(Run({"train", train_}).back()["classes"], 3);
  std::filesystem::remove_all(train_);
  EXPECT_EQ(Run({"train"}).back()["fingerprint"], all["fingerprint"]);
}

TEST_F(Commands, AddSaysWhatBecameOfEachFile) {
  const std::string file = train_ + "/ring/0.png";
  EXPECT_EQ(Run({"add", file}).at(0), json({{"image", file},
                                            {"id", file},
                                            {"status", "added"},
                                            {"blank", false},
                                            {"error", nullptr},
                                            {"reason", nullptr}}));
  EXPECT_EQ(Run({"add", file}).at(0)["status"], "unchanged");
  EXPECT_EQ(Run({"add", file, "--label", "hoop"}).at(0)["status"], "replaced");
  EXPECT_EQ(Run({"add", file, "--id", "mine"}).at(0)["id"], "mine");
  const std::string odd = scratch_.Write("caf\xe9.png", ShapePng("cross", 0));
  const json id = Run({"add", odd}).at(0)["id"];
  EXPECT_EQ(id, Run({"search", odd}).at(0)["matches"][0]["id"]);
}

TEST_F(Commands, AddSumsUpAndKeepsOddNamesDistinct) {
  const std::vector<std::string> names = {"caf\xe9/1.png", "caf\xe8/1.png", "東京/l'été \"2\".png",
                                          "a b/new\nline.png"};
  for (size_t i = 0; i < names.size(); ++i) scratch_.Write("odd/" + names[i], ShapePng("ring", i));
  scratch_.Write("odd/a b/1.xmp", "<x/>");
  const std::vector<std::string> add = {"add", scratch_ / "odd", "--db", db_, "--prune"};
  EXPECT_EQ(Bocage(add).out, "5 files: 4 added, 1 skipped.\n");
  std::set<json> labels;
  for (const json& image : Run({"images", "list"})) labels.insert(image["label"]);
  EXPECT_EQ(labels.size(), 4);

  std::filesystem::rename(scratch_ / "odd/caf\xe9/1.png", scratch_ / "odd/caf\xe9/2.png");
  scratch_.Write("odd/a b/empty.png", "");
  std::filesystem::create_symlink("nowhere", scratch_ / "odd/gone");
  EXPECT_EQ(Bocage(add).out, "7 files: 1 added, 3 unchanged, 1 skipped, 2 failed.\n");
  EXPECT_EQ(Run({"images", "list"}).size(), 4);
}

TEST_F(Commands, AListServesAsAFolderDoes) {
  std::string rows = "File;Class;Line\r\n";
  for (const std::string_view shape : kShapes) {
    for (int i = 0; i < 8; ++i) rows += fmt::format("train\\{0}\\{1}.png;{0};{1}\r\n", shape, i);
  }
  const std::string list = scratch_.Write("parts.csv", rows);
  const json trained = Run({"train", list, "--trees", "10"}).back();
  EXPECT_EQ(Run({"images", "list", "--where", "line=3"}).size(), 4);
  EXPECT_EQ(Run({"train", train_, "--trees", "10"}).back()["fingerprint"], trained["fingerprint"]);
  EXPECT_EQ(Run({"evaluate", list}), Run({"evaluate", train_}));

  scratch_.Write("parts.csv",
                 "path,label,id\ntrain/ring/0.png,hoop,\nlost.png,,\ntrain/ring/1.png,,p1\n");
  const Outcome added = Bocage({"add", list, "--db", db_});
  EXPECT_EQ(added.out, "3 files: 1 added, 1 replaced, 1 failed.\n");
  EXPECT_THAT(added.err, HasSubstr(list + ", line 3: " + scratch_ / "lost.png: No such file"));
  EXPECT_EQ(Run({"images", "show", train_ + "/ring/0.png"}).at(0)["label"], "hoop");
  EXPECT_EQ(Run({"images", "show", "p1"}).at(0)["width"], 64);
}

TEST_F(Commands, OnePictureUnderTwoLabelsIsReported) {
  std::filesystem::copy(train_ + "/ring/0.png", train_ + "/cross/stray.png");
  const std::vector<std::vector<std::string>> commands = {
      {"add", train_, "--db", db_},
      {"train", train_, "--db", db_, "--trees", "5"},
      {"evaluate", train_, "--db", db_}};
  for (const std::vector<std::string>& arguments : commands) {
    const Outcome outcome = Bocage(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("The same picture has 2 labels"));
    EXPECT_THAT(outcome.err, HasSubstr("'cross' as " + train_ + "/cross/stray.png"));
  }
}

TEST_F(Commands, EvaluateTellsWhatWasTrainedOnAndWhichLabelsAreMissing) {
  Run({"train", train_, "--trees", "10"});
  const std::string test = scratch_.WriteShapes("test", 1, 2);
  std::filesystem::copy(train_ + "/ring/0.png", test + "/ring/again.png");
  scratch_.Write("test/hoop/0.png", ShapePng("ring", 77));
  // Made-up shapes are resized copies of each other, and copies count only while they are stored.
  std::vector<std::string> deletion = {"images", "delete"};
  for (const json& image : Run({"images", "list"})) deletion.push_back(image["id"]);
  Run(deletion);
  const json figures = Run({"evaluate", test}).at(0);
  EXPECT_EQ(figures["trained_on"], 1);
  EXPECT_EQ(figures["missing_labels"], json::array({"hoop"}));

  const std::string text =
      Bocage({"evaluate", test, "--db", db_, "--report", scratch_ / "page"}).out;
  for (const std::string& shown : {text, Ok(cli::ReadFile(scratch_ / "page"))}) {
    EXPECT_THAT(shown,
                HasSubstr("trained on 1 of these images; without them, the accuracy is 80.0%"));
    EXPECT_THAT(shown, HasSubstr("lacks the label 'hoop'"));
  }

  Run({"models", "export", "--out", scratch_ / "model"});
  const std::string other = scratch_ / "other";
  BocageJson({"models", "import", scratch_ / "model", "--db", other});
  EXPECT_EQ(BocageJson({"evaluate", test, "--db", other}).at(0)["trained_on"], nullptr);
}

TEST_F(Commands, EvaluateReadsNestedFoldersAsTrainingDid) {
  scratch_.WriteShapes("nested/shapes", 4, 1);
  EXPECT_EQ(Run({"train", scratch_ / "nested", "--trees", "10"}).back()["classes"], 4);
  scratch_.Write("test/shapes/ring/0.png", ShapePng("ring", 77));
  EXPECT_EQ(Run({"evaluate", scratch_ / "test"}).at(0)["classes"][0]["label"], "shapes/ring");
}

TEST_F(Commands, PrintTablesForPeople) {
  EXPECT_THAT(Bocage({"train", train_, "--db", db_}).out, HasSubstr("32 images of 4 classes"));
  const Outcome evaluated = Bocage({"evaluate", train_, "--db", db_});
  EXPECT_THAT(evaluated.out, HasSubstr("class    images  precision  recall\n"
                                       "cross         8     100.0%  100.0%\n"));
  EXPECT_EQ(evaluated.err, "");
}

TEST_F(Commands, TheReportShowsEachMistakeAndKeepsNamesAsText) {
  Run({"train", train_, "--trees", "10"});
  scratch_.Write("test/<script>/\"><b>.png", ShapePng("ring", 5));
  scratch_.Write("test/ring/right.png", ShapePng("ring", 6));
  Run({"evaluate", scratch_ / "test", "--report", scratch_ / "report.html"});
  const std::string page = Ok(cli::ReadFile(scratch_ / "report.html"));
  EXPECT_THAT(page, HasSubstr("<b>&lt;script&gt;</b> taken for <b>ring</b>"));
  EXPECT_THAT(page, HasSubstr("data:image/jpeg;base64,/9j/"));
  for (const char* absent : {"<script>", "\"><b>.png", "right.png"}) {
    EXPECT_THAT(page, testing::Not(HasSubstr(absent)));
  }
}

TEST_F(Commands, InspectDrawsWithNoDatabase) {
  const std::string file = train_ + "/ring/0.png";
  EXPECT_EQ(BocageJson({"inspect", file, "--out", scratch_ / "out"}).at(0)["width"], 64);
  EXPECT_EQ(ReadPicture(scratch_ / "out/seen.png"), ReadPicture(file));
  EXPECT_THAT(ReadPicture(scratch_ / "out/binary.png").pixels,
              testing::Each(testing::AnyOf(0, 255)));
  for (const char* drawing : {"out/codes.png", "out/points.png"}) {
    EXPECT_EQ(ReadPicture(scratch_ / drawing).channels, 3);
  }

  // The backdrop is drawn in colour, and the grey ring as it is.
  const Picture ring = ReadPicture(file);
  const Picture cutout = ReadPicture(scratch_ / "out/cutout.png");
  const size_t brightest = std::ranges::max_element(ring.pixels) - ring.pixels.begin();
  EXPECT_THAT(std::span(cutout.pixels).subspan(3 * brightest, 3),
              testing::Each(ring.pixels[brightest]));
  EXPECT_NE(cutout.pixels[0], cutout.pixels[1]);
}

TEST(Help, HasExamplesForEveryCommand) {
  for (const std::string command :
       {"add", "train", "classify", "evaluate", "search", "duplicates", "dismissals", "images",
        "learn-costs", "inspect", "models", "serve", "worker"}) {
    const Outcome help = Bocage({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  bocage " + command));
  }
  // Its examples start with the training that it needs.
  const Outcome detect = Bocage({"detect", "--help"});
  EXPECT_EQ(detect.status, 0);
  EXPECT_THAT(detect.out,
              testing::ContainsRegex("Examples:\n  bocage train [^\n]*\n  bocage detect"));
}

}  // namespace
}  // namespace bocage::test
