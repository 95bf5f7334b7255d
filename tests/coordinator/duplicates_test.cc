#include <opencv2/imgproc.hpp>

#include "core/image/opencv.h"
#include "core/image/resize.h"
#include "imaging/encode.h"
#include "imaging/vips.h"
#include "tests/fixtures/served.h"
#include "tests/support/copies.h"

namespace bocage::test {
namespace {

using testing::IsEmpty;
using testing::IsSupersetOf;

Picture Original(uint64_t seed = 1) { return Resize(DetailedScene(seed, 240, 160, 3), 600, 400); }

std::string AsJpeg(const Picture& picture, int quality = 92) {
  VipsBlob* blob =
      imaging::AsVips(picture).jpegsave_buffer(vips::VImage::option()->set("Q", quality));
  std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  return bytes;
}

Picture Cutting(const Picture& picture, int left, int top, int width, int height) {
  return ViewOf(picture, Homography::Similarity(1, Position(left, top)), width, height);
}

template <typename Edit>
Picture After(Edit edit, Picture picture = Original()) {
  cv::Mat pixels = AsMat(picture);
  edit(pixels);
  return picture;
}

Picture Form(const std::string& amount, int width, int height, double letter_size) {
  Picture form(width, height);
  AsMat(form) = 250;
  Random random = Seeded(3);
  for (int y = height / 10; y < height; y += height / 12) {
    std::string words(random.Between(8, 25), ' ');
    for (char& letter : words) letter = static_cast<char>(random.Between('a', 'z'));
    cv::putText(AsMat(form), words, {width / 20, y}, cv::FONT_HERSHEY_SIMPLEX, width / 900.0, 0,
                width / 400);
  }
  cv::putText(AsMat(form), amount, {width * 3 / 4, height / 2}, cv::FONT_HERSHEY_SIMPLEX,
              letter_size, 0, 2);
  return form;
}

class Grouping : public Served {
 protected:
  // In a collection of their own, under their numbers.
  std::vector<v1::DuplicateGroup> GroupsOf(const std::vector<std::string>& files,
                                           v1::Relation widest = v1::RELATION_DUPLICATE) {
    const Client own = client(fmt::format("c{}", ++collections_));
    for (size_t i = 0; i < files.size(); ++i)
      Ok(own.AddImages({NewImage(std::to_string(i), "", files[i])}));
    return Ok(own.FindDuplicates({}, nullptr, widest));
  }

  // The changes of the first file, which must be grouped under the second.
  std::vector<int> ChangesOf(const std::string& lesser, const std::string& better,
                             v1::Relation relation) {
    const std::vector<v1::DuplicateGroup> groups = GroupsOf({lesser, better}, relation);
    if (groups.empty()) return {-1};
    const v1::DuplicateGroup::Member& member = groups[0].members(1);
    EXPECT_EQ(member.image().id(), "0");
    EXPECT_EQ(member.relation(), relation);
    return {member.changes().begin(), member.changes().end()};
  }

  int collections_ = 0;
};

TEST_F(Grouping, ACopyThatAddsNothingFollowsItsOriginalAndSaysWhatWasDone) {
  const std::vector<std::pair<v1::Change, std::string>> copies = {
      {v1::CHANGE_RESIZED, AsJpeg(ResizeToFit(Original(), 200), 98)},
      {v1::CHANGE_RECOMPRESSED, AsJpeg(Original(), 20)},
      {v1::CHANGE_BLURRED,
       AsJpeg(ResizeToFit(After([](cv::Mat& m) { cv::GaussianBlur(m, m, {}, 2.5); }), 1200))},
      {v1::CHANGE_TURNED,
       AsJpeg(ViewOf(Original(), Homography::Similarity({0, 1}, 600), 400, 600), 80)},
      {v1::CHANGE_MIRRORED, AsJpeg(ViewOf(Original(), Homography::Mirror(600), 600, 400), 80)},
      {v1::CHANGE_STRETCHED, AsJpeg(Resize(Original(), 600, 600))},
      {v1::CHANGE_GREY, imaging::EncodePng(ToGrey(Original()))},
      {v1::CHANGE_FRAMED, AsJpeg(Cutting(Original(), -50, -40, 700, 520))},
      {v1::CHANGE_CROPPED, imaging::EncodePng(Cutting(Original(), 90, 60, 400, 300))}};
  for (const auto& [change, copy] : copies) {
    SCOPED_TRACE(v1::Change_Name(change));
    EXPECT_THAT(ChangesOf(copy, AsJpeg(Original()), v1::RELATION_DUPLICATE),
                IsSupersetOf({change}));
  }
}

TEST_F(Grouping, ACopyThatAddsSomethingIsOnlyAnEditedOne) {
  const std::vector<std::pair<v1::Change, Picture>> copies = {
      {v1::CHANGE_RETONED, After([](cv::Mat& m) { m *= 0.85; })},
      {v1::CHANGE_RECOLOURED, After([](cv::Mat& m) { cv::cvtColor(m, m, cv::COLOR_RGB2BGR); })},
      {v1::CHANGE_RETOUCHED,
       After([](cv::Mat& m) { m(cv::Rect(300, 200, 14, 14)) = cv::Scalar::all(255); })},
      {v1::CHANGE_EXTENDED, ResizeToFit(Cutting(Original(), 90, 60, 400, 300), 800)},
      {v1::CHANGE_PART, Cutting(Original(), 200, 100, 200, 150)}};
  for (const auto& [change, copy] : copies) {
    SCOPED_TRACE(v1::Change_Name(change));
    const std::string file = AsJpeg(copy, 88);
    EXPECT_THAT(GroupsOf({file, AsJpeg(Original())}), IsEmpty());
    EXPECT_THAT(ChangesOf(file, AsJpeg(Original()), v1::RELATION_EDITED), IsSupersetOf({change}));
  }
}

TEST_F(Grouping, FormsThatDifferInOneDigitStayApart) {
  const auto page = [](const std::string& amount) { return Form(amount, 1240, 1754, 1); };
  EXPECT_THAT(GroupsOf({AsJpeg(page("1,284.50")), AsJpeg(page("1,214.50"))}), IsEmpty());
  EXPECT_EQ(GroupsOf({AsJpeg(page("1,284.50")), AsJpeg(page("1,284.50"), 60)}).size(), 1);
  // Its digits are smaller than a pixel of the stored picture.
  const auto screen = [](const std::string& amount) {
    return imaging::EncodePng(Form(amount, 3840, 2160, 0.5));
  };
  EXPECT_THAT(GroupsOf({screen("1,284.50"), screen("1,214.50")}), IsEmpty());
}

TEST_F(Grouping, ThePartsOfACollageStayApart) {
  Picture collage(1200, 400, 3);
  PaintView(Original(1), {}, collage);
  PaintView(Original(2), Homography::Similarity(1, -600), collage);
  EXPECT_THAT(GroupsOf({AsJpeg(collage), AsJpeg(Original(1)), AsJpeg(Original(2))}), IsEmpty());
}

TEST_F(Grouping, AColourThumbnailAddsToALargeGreyPicture) {
  EXPECT_THAT(GroupsOf({AsJpeg(ToGrey(Original())), AsJpeg(ResizeToFit(Original(), 200))}),
              IsEmpty());
}

TEST_F(Grouping, GroupsDoNotChain) {
  // The last is a crop of both the others, each of which shows something of its own.
  const auto groups = GroupsOf({AsJpeg(Cutting(Original(), 0, 0, 500, 400)),
                                AsJpeg(Cutting(Original(), 120, 0, 480, 400)),
                                AsJpeg(Cutting(Original(), 150, 30, 320, 340))});
  ASSERT_EQ(groups.size(), 1);
  ASSERT_EQ(groups[0].members_size(), 2);
  EXPECT_EQ(groups[0].members(1).image().id(), "2");
}

TEST_F(Grouping, ACopyIsFoundAmongManyFramesOfAFixedCamera) {
  std::vector<std::string> files;
  for (int i = 0; i < 20; ++i) {
    const Picture frame = After([&](cv::Mat& m) {
      cv::circle(m, {60 + 24 * i, 200}, 20, cv::Scalar::all(255), cv::FILLED);
    });
    files.push_back(AsJpeg(frame));
    if (i == 13) files.push_back(AsJpeg(ResizeToFit(frame, 400), 80));
  }
  const auto groups = GroupsOf(files);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0].members(0).image().id() + " " + groups[0].members(1).image().id(), "13 14");
}

TEST_F(Grouping, AnotherShotIsListedOnlyAsSuch) {
  const Homography moved = {.a = 0.9, .b = 0.06, .x = 10, .d = 0.9, .y = 15, .g = 0.0003};
  const std::vector files = {AsJpeg(Original()), AsJpeg(ViewOf(Original(), moved, 560, 380))};
  EXPECT_THAT(GroupsOf(files, v1::RELATION_EDITED), IsEmpty());
  EXPECT_THAT(ChangesOf(files[1], files[0], v1::RELATION_SHOT), IsEmpty());
}

TEST_F(Grouping, SearchFindsEachOfManySmallThingsInALargePhoto) {
  Picture shelf(1800, 1350, 3);
  for (int i = 0; i < 6; ++i) {
    Ok(client().AddImages({NewImage(std::to_string(i), "", AsJpeg(Original(i)))}));
    const int row = i / 3;
    const Position corner(250 + 500 * (i % 3), 250 + 600 * row);
    PaintView(Original(i),
              (Homography::Similarity(std::polar(0.36, 0.4 * i), corner) * Homography{.b = 0.2})
                  .Inverse(),
              shelf);
  }
  const v1::SearchResult found = Ok(client().Search(FileQuery(AsJpeg(shelf)))).result();
  ASSERT_EQ(found.matches_size(), 6);
  for (const v1::Match& match : found.matches()) EXPECT_EQ(match.kinship(), v1::KINSHIP_SAME);
  EXPECT_TRUE(std::ranges::is_sorted(found.matches(), std::greater(), &v1::Match::score));
}

}  // namespace
}  // namespace bocage::test
