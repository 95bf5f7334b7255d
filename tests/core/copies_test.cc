#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/features/keypoints/index.h"
#include "tests/support/checks.h"
#include "tests/support/copies.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using ::testing::IsEmpty;

constexpr int kWidth = 240;
constexpr int kHeight = 160;

Picture Scene(uint64_t seed) { return DetailedScene(seed, kWidth, kHeight); }

// The steps of an edit, backwards: from the copy to the original.
struct Edit {
  Homography MapFor(int width) const {
    return Homography::Similarity(std::polar(scale, degrees * std::numbers::pi / 180),
                                  {shift_x, shift_y}) *
           (mirrored ? Homography::Mirror(width) : Homography()) * Homography{.d = stretch};
  }

  bool mirrored;
  double degrees;
  double scale;
  double shift_x;
  double shift_y;
  double stretch = 1;
};

Picture Edited(const Picture& stored, const Edit& edit, int width, int height) {
  return ViewOf(stored, edit.MapFor(width), width, height);
}

// The same band of detail covers the top of any picture.
Picture Captioned(Picture picture, int rows) {
  static const Picture kBand = Scene(999);
  std::copy_n(kBand.pixels.begin(), rows * kWidth, picture.pixels.begin());
  return picture;
}

class Copies : public testing::Test, protected IndexedPictures {
 protected:
  std::vector<VerifiedMatch> CopiesOf(const Picture& query, int k = 10, RowFilter filter = {}) {
    return Ok(Find({query, {}, k, filter}));
  }

  std::vector<Row> Rows(const Picture& query, int k = 10, RowFilter filter = {}) {
    std::vector<Row> rows;
    for (const VerifiedMatch& copy : CopiesOf(query, k, filter)) rows.push_back(copy.row);
    return rows;
  }

  // Searches with the copy's picture, and with its stored points.
  void ExpectRecovered(const Edit& edit, int columns, int rows) {
    const Picture copy = Edited(*pictures.at(0), edit, columns, rows);
    for (const std::string& stored : {std::string(), Encode(keypoints::Keypoints::Of(copy))}) {
      const std::vector<VerifiedMatch> found = Ok(Find({copy, stored, 10}));
      ASSERT_EQ(found.size(), 1);
      EXPECT_EQ(found[0].kind, MatchKind::kCopy);
      EXPECT_GT(found[0].score, 0.8);
      for (const Position corner : {Position(0), Position(columns), SizeOf(copy)}) {
        EXPECT_LT(Length(found[0].map(corner) - edit.MapFor(columns)(corner)), 1);
      }
    }
  }
};

TEST_F(Copies, AreFoundUnderEveryMirrorAndQuarterTurn) {
  Put(0, Scene(0));
  Put(1, Scene(1));
  for (const bool mirrored : {false, true}) {
    ExpectRecovered({mirrored, 0, 1, 0, 0}, kWidth, kHeight);
    ExpectRecovered({mirrored, 90, 1, kWidth, 0}, kHeight, kWidth);
    ExpectRecovered({mirrored, 180, 1, kWidth, kHeight}, kWidth, kHeight);
    ExpectRecovered({mirrored, -90, 1, 0, kHeight}, kHeight, kWidth);
  }
}

TEST_F(Copies, AreFoundWhenResizedCroppedFramedOrTilted) {
  Put(0, Scene(0));
  ExpectRecovered({false, 0, 2.5, 0, 0}, 96, 64);
  ExpectRecovered({false, 0, 0.5, 60, 30}, 300, 200);
  ExpectRecovered({false, 0, 1, -40, -25}, 320, 220);
  ExpectRecovered({false, 9, 1, 15, -15}, kWidth, kHeight);
  ExpectRecovered({true, 83, 0.8, 190, 20}, 150, 200);
}

TEST_F(Copies, AreFoundUnderNewTonesNoiseAndACaption) {
  Put(0, Scene(0));
  Random random = Seeded(1);
  Picture query = Captioned(Scene(0), kHeight / 5);
  for (uint8_t& tone : query.pixels) tone = tone * tone / 300 + random.Below(10);
  EXPECT_THAT(Rows(query), ElementsAre(0));
}

TEST_F(Copies, AreFoundWhenStretchedOneWay) {
  Put(0, Scene(0));
  ExpectRecovered({false, 0, 1.2, 0, 0, 2.0 / 3}, 200, 200);
  ExpectRecovered({true, 0, 2.5, 0, 0, 0.2}, 96, 320);
  ExpectRecovered({false, 90, 1, kWidth, 0, 1.5}, kHeight, kHeight);
}

TEST_F(Copies, AStoredCropIsFoundInItsPlace) {
  Put(0, Edited(Scene(0), {false, 0, 1, 60, 16}, 144, 120));
  const std::vector<VerifiedMatch> found = CopiesOf(Scene(0));
  ASSERT_EQ(found.size(), 1);
  EXPECT_LT(Length(found[0].map({60, 16})), 0.5);
  EXPECT_LT(Length(found[0].map({204, 136}) - Position(144, 120)), 0.5);
}

TEST_F(Copies, PicturesThatShareACaptionNeitherMatchNorBuryACopy) {
  constexpr int kRows = kHeight / 3;
  for (Row row = 1; row <= 30; ++row) Put(row, Captioned(Scene(row), kRows));
  const Picture query = Captioned(Scene(0), kRows);
  EXPECT_THAT(Rows(query), IsEmpty());
  EXPECT_LE(fetches, 8);
  Put(31, Edited(Scene(0), {false, 0, 1, 50, kRows}, 140, kHeight - kRows));
  EXPECT_THAT(Rows(query), ElementsAre(31));
}

TEST_F(Copies, FlatAndTinyPicturesMatchNothing) {
  Random random = Seeded(2);
  Picture ramp(200, 100);
  for (size_t i = 0; i < ramp.pixels.size(); ++i) ramp.pixels[i] = i % 200;
  for (const Picture& picture :
       {Picture(200, 100, 3), ramp, Noise(1, 1, 1, random), Noise(384, 3, 3, random)}) {
    Put(0, picture);
    EXPECT_THAT(Rows(picture), IsEmpty());
  }
}

TEST_F(Copies, ManyAreFoundBestFirstAndFiltersApplyBeforeRanking) {
  const Picture scene = Scene(0);
  for (Row row = 0; row < 50; ++row) {
    const auto shift = static_cast<double>(row);
    Put(row, Edited(scene, {row % 2 == 1, 0, 1.1, shift, shift / 3}, 170, 130));
  }
  const std::vector<VerifiedMatch> all = CopiesOf(scene, 100);
  EXPECT_EQ(all.size(), 50);
  EXPECT_TRUE(std::ranges::is_sorted(all, std::greater(), &VerifiedMatch::score));
  EXPECT_EQ(CopiesOf(scene, 3).size(), 3);
  std::vector<bool> allowed(50);
  allowed[all.back().row] = true;
  EXPECT_THAT(Rows(scene, 1, RowFilter(&allowed)), ElementsAre(all.back().row));
}

TEST_F(Copies, EachChangeShowsInTheNextQuery) {
  const Picture first = Scene(0);
  const Picture second = Scene(1);
  EXPECT_THAT(Rows(first), IsEmpty());
  index.Erase(7);
  Put(7, first);
  EXPECT_THAT(Rows(first), ElementsAre(7));
  Put(7, second);
  EXPECT_THAT(Rows(first), IsEmpty());
  EXPECT_THAT(Rows(second), ElementsAre(7));
  index.Erase(7);
  EXPECT_THAT(Rows(second), IsEmpty());
}

TEST_F(Copies, AnswersDoNotDependOnHistory) {
  const Picture scene = Scene(0);
  std::vector<keypoints::Keypoints> keypoints;
  for (Row row = 0; row < 8; ++row) {
    Put(row, row < 6 ? scene : Scene(row));
    keypoints.push_back(keypoints::Keypoints::Of(*pictures[row]));
  }
  const std::vector<VerifiedMatch> expected = CopiesOf(scene, 2);
  // Enough changes for several sweeps.
  Random random = Seeded(3);
  for (int i = 0; i < 300; ++i) index.Put(random.Below(8), keypoints[random.Below(8)]);
  for (Row row = 8; row-- > 0;) index.Put(row, keypoints[row]);
  EXPECT_EQ(CopiesOf(scene, 2), expected);
  EXPECT_THAT(Rows(*pictures[7]), ElementsAre(7));
}

TEST_F(Copies, AFailedFetchFailsTheSearch) {
  Put(0, Scene(0));
  pictures[0] = Error(Code::kDataLoss, "lost");
  EXPECT_TRUE(Fails(Find({Scene(0), {}, 1}), Code::kDataLoss, "lost"));
}

}  // namespace
}  // namespace bocage::test
