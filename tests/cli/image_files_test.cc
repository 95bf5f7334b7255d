#include "cli/image_files.h"

#include "tests/fixtures/scratch.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

class ImageFiles : public testing::Test {
 protected:
  void WriteImages(const std::vector<std::string>& names) const {
    for (const std::string& name : names) scratch_.Write("in/" + name, ShapePng("ring", 0));
  }

  // Each as "label: path".
  std::vector<std::string> Found() {
    std::vector<std::string> found;
    for (const cli::ImageFile& file : cli::FindImages({scratch_ / "in"}, output_)) {
      found.push_back(file.Label() + ": " + file.relative.string());
    }
    return found;
  }

  Scratch scratch_;
  cli::Output output_{false};
};

TEST_F(ImageFiles, AreToldByNameOrContentAndLabelledByTheirFirstFolder) {
  WriteImages(
      {"b/2021/x.PNG", "a/no-extension", "loose.png", "a/._x.png", ".git/y.png", "@eaDir/z.png"});
  scratch_.Write("in/a/notes.txt", "BMW parts, to be sorted");
  scratch_.Write("in/a/broken.jpg", "<html>");
  EXPECT_THAT(Found(), ElementsAre("a: a/broken.jpg", "a: a/no-extension", "b: b/2021/x.PNG",
                                   ": loose.png"));
  EXPECT_TRUE(output_.Finish());
}

TEST_F(ImageFiles, AreFoundThroughLinksButNotLoops) {
  WriteImages({"a/x.png"});
  std::filesystem::create_directory_symlink("a", scratch_ / "in/b");
  std::filesystem::create_directory_symlink("..", scratch_ / "in/a/up");
  EXPECT_THAT(Found(), ElementsAre("a: a/x.png", "b: b/x.png"));
}

TEST_F(ImageFiles, HaveOneIdHoweverTheirFolderIsSpelled) {
  WriteImages({"a/x.png"});
  EXPECT_EQ(cli::FindImages({scratch_ / "in/./a/../"}, output_).at(0).Id(),
            scratch_ / "in/a/x.png");
}

TEST_F(ImageFiles, InTrainAndTestFoldersAreNotTakenForTwoClasses) {
  WriteImages({"train/a/x.png", "Test/a/y.png"});
  EXPECT_TRUE(
      Fails(cli::FindLabelledImages(scratch_ / "in", output_), Code::kInvalidArgument, "in/train"));
}

}  // namespace
}  // namespace bocage::test
