#include <csignal>
#include <filesystem>
#include <opencv2/imgproc.hpp>
#include <set>

#include "cli/files.h"
#include "core/image/opencv.h"
#include "core/image/resize.h"
#include "imaging/encode.h"
#include "tests/fixtures/process.h"
#include "tests/fixtures/served.h"

namespace bocage::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::Contains;
using testing::IsEmpty;

// Busy enough to have many keypoints.
Picture Photo(uint64_t seed) {
  Random random = Seeded(seed);
  Picture photo = Blobs(480, 360, 3, random);
  for (int i = 0; i < 300; ++i) {
    const cv::Point corner(random.Below(480), random.Below(360));
    std::vector<cv::Point> triangle(3, corner);
    for (cv::Point& point : triangle) point += {random.Between(-20, 20), random.Between(-20, 20)};
    const Picture colour = Noise(1, 1, 3, random);
    cv::fillConvexPoly(AsMat(photo), triangle, AsMat(colour).at<cv::Vec3b>(0), cv::LINE_AA);
  }
  return photo;
}

Picture Cropped(const Picture& photo, const cv::Rect& part) {
  Picture crop(part.width, part.height, 3);
  AsMat(photo)(part).copyTo(AsMat(crop));
  return crop;
}

Picture WithCaption(Picture photo) {
  AsMat(photo)(cv::Rect(60, 280, 250, 50)) = cv::Scalar::all(255);
  cv::putText(AsMat(photo), "FOR SALE", {70, 320}, cv::FONT_HERSHEY_SIMPLEX, 1.5, {0, 0, 0}, 3);
  return photo;
}

// The photo in perspective, with its corners at these places of a larger scene.
Picture LaidOnTable(const Picture& photo, const std::vector<cv::Point2f>& corners) {
  Random random = Seeded(99);
  Picture scene = Blobs(800, 600, 3, random);
  const std::vector<cv::Point2f> own = {{0, 0}, {480, 0}, {480, 360}, {0, 360}};
  cv::warpPerspective(AsMat(photo), AsMat(scene), cv::getPerspectiveTransform(own, corners),
                      {scene.width, scene.height}, cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
  return scene;
}

class Photos : public testing::Test {
 protected:
  std::vector<json> Run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--db", scratch_ / "db"});
    return BocageJson(std::move(arguments));
  }

  std::string Text(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--db", scratch_ / "db"});
    return Bocage(std::move(arguments)).out;
  }

  std::vector<json> Groups(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), "duplicates");
    std::vector<json> groups;
    for (const json& group : Run(std::move(arguments))) groups.push_back(group["images"]);
    return groups;
  }

  std::string Write(const std::string& name, const Picture& picture) const {
    return scratch_.Write(name, name.ends_with(".jpg") ? imaging::EncodeDrawing(picture)
                                                       : imaging::EncodePng(picture));
  }

  // Runs in the folder "in", with a temporary folder of its own.
  Process StartInFolder(std::vector<std::string> arguments) const {
    fs::create_directory(scratch_ / "tmp");
    arguments.insert(arguments.begin(), {"-C", scratch_ / "in", "--default-signal",
                                         "TMPDIR=" + scratch_ / "tmp", Binary()});
    return {"env", std::move(arguments)};
  }

  Scratch scratch_;
  const Picture photo_ = Photo(1);
  const std::string original_ = Write("in/original.png", photo_);
};

TEST_F(Photos, EachDuplicateHasTheFactsToChooseBy) {
  const std::string small = Write("in/a-small.jpg", ToGrey(ResizeToFit(photo_, 300)));
  Run({"add", scratch_ / "in"});
  const json members = Run({"duplicates"}).at(0)["members"];
  EXPECT_EQ(members[0], json({{"image", original_},
                              {"relation", nullptr},
                              {"changes", json::array()},
                              {"width", 480},
                              {"height", 360},
                              {"file_size", fs::file_size(original_)},
                              {"format", "PNG"},
                              {"jpeg_quality", nullptr},
                              {"colour", true}}));
  EXPECT_EQ(members[1]["relation"], "duplicate");
  EXPECT_GT(members[1]["jpeg_quality"], 80);
  const std::string text = Text({"duplicates", "--report", scratch_ / "page"});
  for (const std::string& shown :
       {text, Text({"images", "show", small}), Ok(cli::ReadFile(scratch_ / "page"))})
    EXPECT_THAT(shown, testing::ContainsRegex("JPEG quality [0-9]+, grey"));
}

TEST_F(Photos, AnEditedCopyIsListedOnlyOnRequestAndSaysSo) {
  const std::string small = Write("in/small.png", ToGrey(ResizeToFit(photo_, 300)));
  const std::string edited = Write("in/edited.jpg", ResizeToFit(WithCaption(photo_), 400));
  Run({"add", scratch_ / "in"});
  EXPECT_THAT(Groups(), ElementsAre(json({original_, small})));
  EXPECT_THAT(Text({"duplicates"}), testing::ContainsRegex("copy: resized, .*grey"));
  for (const char* flag : {"--edited", "--shots"}) {
    EXPECT_THAT(Groups({flag}).at(0), Contains(edited));
    EXPECT_THAT(Text({"duplicates", flag}), testing::ContainsRegex("edited: .*retouched"));
  }
}

TEST_F(Photos, WhenTheFirstIsGoneTheRestAreGroupedAnew) {
  const Picture left_part = Cropped(photo_, {0, 0, 400, 360});
  const std::string left = Write("in/left.png", left_part);
  const std::string small = Write("in/small-left.png", ResizeToFit(left_part, 300));
  Write("in/right.png", Cropped(photo_, {90, 0, 390, 360}));
  Run({"add", scratch_ / "in"});
  EXPECT_EQ(Groups().at(0).size(), 4);
  fs::remove(original_);
  EXPECT_THAT(Groups(), ElementsAre(json({left, small})));
}

TEST_F(Photos, ACheckedFileComesFirstOnlyIfItIsBetter) {
  const std::string middling = Write("stored.png", ResizeToFit(photo_, 360));
  const std::string small = Write("small.png", ResizeToFit(photo_, 240));
  Run({"add", middling});
  EXPECT_THAT(Groups({original_, small}),
              ElementsAre(json({original_, middling}), json({middling, small})));
  EXPECT_THAT(Groups({Write("edited.png", WithCaption(photo_))}), IsEmpty());

  const std::string tiny = Write("tiny.png", ResizeToFit(photo_, 180));
  Run({"add", tiny});
  const json group = Run({"duplicates", small}).at(0);
  EXPECT_EQ(group["images"], json({middling, small}));
  EXPECT_EQ(group["others"], json({tiny}));
  EXPECT_EQ(group["members"][1]["width"], 240);
  EXPECT_THAT(group["members"][1]["changes"], Contains("resized"));
}

TEST_F(Photos, ADismissedPairStaysApartWhenItIsMovedAndAddedAgain) {
  const std::string small = Write("in/small.png", ResizeToFit(photo_, 300));
  Run({"add", scratch_ / "in"});
  Run({"dismissals", "add", small, original_});
  EXPECT_THAT(Groups(), IsEmpty());
  EXPECT_THAT(Groups({small}), IsEmpty());
  EXPECT_EQ(Run({"search", "--copies", "--id", small}).at(0)["matches"].size(), 1);

  const std::string moved = scratch_ / "in/moved.png";
  fs::rename(small, moved);
  Run({"add", scratch_ / "in", "--prune"});
  EXPECT_THAT(Groups(), IsEmpty());
  Run({"dismissals", "delete", moved, original_});
  EXPECT_THAT(Groups(), ElementsAre(json({original_, moved})));
}

TEST_F(Photos, TheSameThingHasItsOutlineAndOnRequestItsPoints) {
  Write("in/other.png", Photo(2));
  Run({"add", scratch_ / "in"});
  const std::vector<cv::Point2f> corners = {{250, 120}, {680, 190}, {640, 480}, {170, 500}};
  const std::string query = Write("query.jpg", LaidOnTable(photo_, corners));
  const json match = Run({"search", query, "--matched-points"}).at(0)["matches"][0];
  EXPECT_EQ(match["id"], original_);
  ASSERT_EQ(match["kind"], "same");
  EXPECT_FALSE(match.contains("transform"));
  const auto depth_within = [&](const json& point) {
    return cv::pointPolygonTest(corners, {point[0], point[1]}, /*measureDist=*/true);
  };
  EXPECT_GE(match["query_outline"].size(), 3);
  for (const json& corner : match["query_outline"]) EXPECT_GT(depth_within(corner), -20);
  EXPECT_GT(match["query_region"]["width"], 350);
  EXPECT_GE(match["points"].size(), 8);
  for (const json& pair : match["points"]) EXPECT_GT(depth_within(pair["query"]), -5);

  EXPECT_FALSE(Run({"search", query}).at(0)["matches"][0].contains("points"));
  EXPECT_THAT(Text({"search", query}), testing::ContainsRegex("same: at [0-9,]+ in the query"));
  EXPECT_THAT(Run({"search", query, "--copies"}).at(0)["matches"], IsEmpty());
}

TEST_F(Photos, AStretchedCopySaysByHowMuch) {
  Run({"add", original_});
  const std::string square = Write("square.png", Resize(photo_, 320, 320));
  EXPECT_NEAR(Run({"search", square, "--copies"}).at(0)["matches"].at(0)["transform"]["stretch"],
              0.75, 0.02);
}

TEST_F(Photos, EvaluateCountsCopiesOfTrainingImagesApartFromTheImagesThemselves) {
  for (int i = 0; i < 6; ++i) Write(fmt::format("train/{}/{}.png", i % 2, i), Photo(i));
  Run({"train", scratch_ / "train", "--trees", "5"});
  Run({"add", Write("not-trained-on.png", Photo(6))});
  Write("test/0/exact.png", Photo(0));
  const std::string copy = Write("test/1/copy.jpg", ResizeToFit(Photo(1), 300));
  Write("test/0/retouched.png", WithCaption(Photo(2)));
  Write("test/0/copy-of-another.jpg", Photo(6));
  const json figures = Run({"evaluate", scratch_ / "test"}).at(0);
  EXPECT_EQ(figures["trained_on"], 1);
  EXPECT_THAT(figures["copies"],
              ElementsAre(json({{"image", copy}, {"copy_of", scratch_ / "train/1/1.png"}})));
  EXPECT_THAT(Text({"evaluate", scratch_ / "test"}),
              HasSubstr("1 of these images, and on copies of 1 more"));
}

TEST_F(Photos, ALinkNeverStandsInForItsFile) {
  const std::string small = Write("in/small.png", ResizeToFit(photo_, 300));
  fs::create_symlink(original_, scratch_ / "in/a-link.png");
  Run({"add", scratch_ / "in"});
  EXPECT_THAT(Groups(), ElementsAre(json({original_, small})));
}

TEST_F(Photos, FilesThatAreStoredAndCheckedDoNotListEachOtherAway) {
  const std::set<std::string> twins = {original_, Write("in/b.png", photo_),
                                       Write("in/c.png", photo_)};
  Run({"add", scratch_ / "in"});
  std::set<std::string> left = twins;
  for (const json& group : Groups({scratch_ / "in"})) {
    for (size_t i = 1; i < group.size(); ++i) left.erase(group[i]);
  }
  EXPECT_EQ(left.size(), 1);
}

TEST_F(Photos, WithNoDatabaseFilesAreComparedWithEachOtherAndNothingIsLeft) {
  Write("in/small.png", ResizeToFit(photo_, 300));
  Write("in/other.png", Photo(2));
  const Outcome outcome = StartInFolder({"duplicates", "small.png", "other.png", "original.png",
                                         "small.png", "--json", "--report", scratch_ / "page"})
                              .Wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  ASSERT_EQ(outcome.Json().size(), 1);
  EXPECT_EQ(outcome.Json()[0]["images"], json({"original.png", "small.png"}));
  EXPECT_THAT(Ok(cli::ReadFile(scratch_ / "page")), HasSubstr("base64,/9j/"));
  EXPECT_TRUE(fs::is_empty(scratch_ / "tmp"));
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(scratch_ / "in")), 3);

  // A database that exists is passed over only on request, and one that is named must exist.
  StartInFolder({"add", "other.png"}).Wait();
  EXPECT_THAT(StartInFolder({"duplicates", "small.png", "original.png", "--json"}).Wait().Json(),
              IsEmpty());
  EXPECT_EQ(StartInFolder({"duplicates", "small.png", "original.png", "--json", "--no-db"})
                .Wait()
                .Json()
                .size(),
            1);
  EXPECT_THAT(Bocage({"duplicates", original_, "--db", scratch_ / "typo"}).err,
              HasSubstr("there is no database"));
}

TEST_F(Photos, AnInterruptRemovesTheTemporaryDatabase) {
  for (int i = 0; i < 5000; ++i)
    fs::create_hard_link(original_, scratch_ / fmt::format("in/{}.png", i));
  Process process = StartInFolder({"duplicates", "."});
  Await([&] {
    return !fs::is_empty(scratch_ / "tmp") &&
           fs::exists(fs::directory_iterator(scratch_ / "tmp")->path() / "CURRENT");
  });
  EXPECT_NE(process.Stop(SIGINT).status, 0);
  EXPECT_TRUE(fs::is_empty(scratch_ / "tmp"));
}

TEST_F(Photos, ADismissalCanBeUndoneAfterItsFilesAreGone) {
  const std::string outside = Write("outside.png", ResizeToFit(photo_, 300));
  Run({"add", original_});
  Run({"dismissals", "add", fs::relative(original_), outside});
  EXPECT_EQ(Run({"dismissals", "list"}).at(0)["images"], json({original_, outside}));
  fs::remove(outside);
  Run({"dismissals", "delete", outside, original_});
  EXPECT_THAT(Run({"dismissals", "list"}), IsEmpty());
  EXPECT_THAT(Bocage({"dismissals", "add", original_, outside, "--db", scratch_ / "db"}).err,
              HasSubstr(outside));
}

TEST_F(Photos, SearchDrawsEachQueryUnderANameThatIsNoPhoto) {
  Run({"add", original_});
  const std::vector<json> lines =
      Run({"search", original_, "--id", original_, "--draw", scratch_ / "in"});
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0]["drawing"], scratch_ / "in/original.matched.jpg");
  EXPECT_GT(Ok(cli::ReadImage(lines[1]["drawing"])).width,
            Ok(cli::ReadImage(lines[0]["drawing"])).width);
  EXPECT_EQ(Run({"add", scratch_ / "in"}).size(), 1);
}

}  // namespace
}  // namespace bocage::test
