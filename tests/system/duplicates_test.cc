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
