#include "cli/image_files.h"

#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "cli/input/folder_labels.h"
#include "tests/fixtures/scratch.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

namespace fs = std::filesystem;

class ImageFiles : public testing::Test {
 protected:
  void WriteImages(const std::vector<std::string>& names) const {
    for (const std::string& name : names) scratch_.Write("in/" + name, ShapePng("ring", 0));
  }

  // Each as "label: path".
  std::vector<std::string> Found() {
    testing::internal::CaptureStderr();
    listing_ = cli::FindImagesToAdd({scratch_ / "in"}, /*wants_labels=*/true, 0, output_);
    notes_ = testing::internal::GetCapturedStderr();
    std::vector<std::string> found;
    found.reserve(listing_.images.size());
    for (const cli::ImageFile& file : listing_.images) {
      found.push_back(file.label + ": " + file.relative.string());
    }
    return found;
  }

  // Makes these folders anew, with an image in each.
  StatusOr<std::set<std::string>> ClassesOf(const std::vector<std::string>& folders,
                                            int depth = 0) {
    fs::remove_all(scratch_ / "in");
    for (const std::string& folder : folders) WriteImages({folder + "/x.png"});
    testing::internal::CaptureStderr();
    const auto listing = cli::FindLabelledImages(scratch_ / "in", {depth}, output_);
    notes_ = testing::internal::GetCapturedStderr();
    RETURN_IF_ERROR(listing.status());
    listing_ = *listing;
    std::set<std::string> classes;
    for (const cli::ImageFile& file : listing_.images) classes.insert(file.label);
    return classes;
  }

  Scratch scratch_;
  cli::Output output_{false};
  cli::Listing listing_;
  std::string notes_;
};

TEST_F(ImageFiles, APipeIsNamedAndNotOpened) {
  WriteImages({"a/x.png"});
  ASSERT_EQ(mkfifo((scratch_ / "in/a/pipe.jpg").c_str(), 0600), 0);
  EXPECT_THAT(Found(), ElementsAre("a: a/x.png"));
  EXPECT_THAT(notes_, HasSubstr("pipe.jpg (not an ordinary file)"));
  EXPECT_EQ(output_.Finish(), 0);
}

TEST_F(ImageFiles, AreFoundThroughLinksButNotLoops) {
  WriteImages({"a/x.png", "../outside.png"});
  fs::create_directory_symlink("a", scratch_ / "in/b");
  fs::create_directory_symlink("..", scratch_ / "in/a/up");
  fs::create_directory_symlink("..", scratch_ / "in/out");
  EXPECT_THAT(Found(), ElementsAre("a: a/x.png", "b: b/x.png"));
  EXPECT_THAT(notes_, HasSubstr("in/a/up: passed over"));
}

TEST_F(ImageFiles, AreFoundPastDanglingLinksAndUnreadableFolders) {
  WriteImages({"locked/x.png", "open/x.png"});
  fs::create_symlink("nowhere", scratch_ / "in/gone.png");
  fs::create_symlink("itself", scratch_ / "in/itself");
  for (const char* folder : {"", "in", "in/open"})
    fs::permissions(scratch_ / folder, fs::perms::all);
  fs::permissions(scratch_ / "in/locked", fs::perms::none);
  testing::internal::CaptureStderr();
  setfsuid(65534);  // Root could read anything. For other users this does nothing.
  const cli::Listing listing =
      cli::FindImagesToAdd({scratch_ / "in"}, /*wants_labels=*/false, 0, output_);
  setfsuid(geteuid());
  const std::string notes = testing::internal::GetCapturedStderr();
  fs::permissions(scratch_ / "in/locked", fs::perms::owner_all);

  EXPECT_EQ(listing.images.size(), 1);
  EXPECT_EQ(listing.failed, 3);
  EXPECT_THAT(notes, HasSubstr("gone.png: cannot follow the link to nowhere"));
  EXPECT_THAT(notes, HasSubstr("locked: Permission denied"));
  EXPECT_EQ(output_.Finish(), 1);
}

TEST_F(ImageFiles, HaveOneIdHoweverTheirFolderIsSpelled) {
  WriteImages({"a/x.png"});
  fs::create_directory_symlink("in/a", scratch_ / "link");
  for (const char* folder : {"in/./a/../", "link/.."}) {
    EXPECT_TRUE(fs::equivalent(cli::FindImages({scratch_ / folder}, output_).at(0).Id(),
                               scratch_ / "in/a/x.png"));
  }
  EXPECT_EQ(cli::FindImages({scratch_ / "in/./a/../"}, output_).at(0).Id(),
            scratch_ / "in/a/x.png");
}

TEST_F(ImageFiles, InNestedKindsAreLabelledByTheWholeWay) {
  const std::vector<std::string> folders = {"animals/cats/day1", "animals/dogs", "vehicles/cars"};
  EXPECT_THAT(Ok(ClassesOf(folders)), ElementsAre("animals/cats", "animals/dogs", "vehicles/cars"));
  EXPECT_THAT(notes_, HasSubstr("--label-depth 1 makes that 'animals'"));
  EXPECT_THAT(Ok(ClassesOf(folders, 1)), ElementsAre("animals", "vehicles"));
  EXPECT_EQ(notes_, "");
  EXPECT_EQ(cli::LabelDepthFor(listing_.images, {"animals/dogs", "plants/ferns"}), 2);
  EXPECT_EQ(cli::LabelDepthFor(listing_.images, {"animals", "n/a"}), 1);
}

TEST_F(ImageFiles, InNestedBatchesAreLabelledByTheirFirstFolder) {
  const std::vector<std::vector<std::string>> layouts = {
      {"cats/day1", "cats/day2", "dogs/day3"},
      {"cats/indoor", "cats/outdoor", "dogs/Indoor"},
      {"cats", "cats/more", "cats/web", "dogs/extra"},
      {"cats/mine", "dogs/yours"}};
  for (const std::vector<std::string>& folders : layouts) {
    EXPECT_THAT(Ok(ClassesOf(folders)), ElementsAre("cats", "dogs"));
    EXPECT_THAT(notes_, HasSubstr("--label-depth 2"));
  }
}

TEST_F(ImageFiles, InTrainAndTestFoldersAreNotTakenForClasses) {
  const std::vector<std::vector<std::string>> layouts = {
      {"train/a", "Test/a"},
      {"train/a", "train/b"},
      {"train", "val2017"},
      {"train/a", "test_set/a", "ground_truth/a", "."},
      {"train/a", "train/b", "unsorted"}};
  for (const std::vector<std::string>& folders : layouts) {
    EXPECT_TRUE(
        Fails(ClassesOf(folders), Code::kInvalidArgument, "train on " + scratch_ / "in/train"));
    Found();
    for (const cli::ImageFile& file : listing_.images) EXPECT_EQ(file.label, "");
  }
  EXPECT_THAT(Ok(ClassesOf({"train", "test"}, 1)), ElementsAre("test", "train"));
  EXPECT_THAT(Ok(ClassesOf({"car", "train"})), ElementsAre("car", "train"));
  EXPECT_THAT(Ok(ClassesOf({"invalid", "valid"})), ElementsAre("invalid", "valid"));
}

TEST_F(ImageFiles, OutsideTheClassFoldersOrInNearlyEqualOnesAreToldOf) {
  EXPECT_THAT(Ok(ClassesOf({".", "Nut", "nut"})), ElementsAre("Nut", "nut"));
  EXPECT_THAT(notes_,
              testing::ContainsRegex("Left out 1 image outside the class folders.*: x.png"));
  EXPECT_THAT(notes_, HasSubstr("'Nut' and 'nut' count as two classes"));
}

}  // namespace
}  // namespace bocage::test
