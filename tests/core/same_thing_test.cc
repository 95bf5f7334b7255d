#include <algorithm>
#include <numbers>

#include "tests/support/checks.h"
#include "tests/support/copies.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

Picture Cover(uint64_t seed) { return DetailedScene(seed, 200, 280, 3); }

// From a cover to a photo: in perspective, turned, scaled and moved to `centre`.
Homography Pose(double degrees, double scale, Position centre) {
  return Homography::Similarity(std::polar(scale, degrees * std::numbers::pi / 180), centre) *
         Homography{.a = 0.85, .b = 0.1, .g = 0.0008, .h = 0.0005} *
         Homography::Similarity(1, {-100, -140});
}

Picture Desk(int width = 384, int height = 288) {
  Random random = Seeded(77);
  return Blobs(width, height, 3, random);
}

// Under a warm lamp at its left, and noisy.
Picture Photograph(Picture scene) {
  Random random = Seeded(5);
  for (size_t i = 0; i < scene.pixels.size(); ++i) {
    const double across = static_cast<double>(i / 3 % scene.width) / scene.width;
    const double light = (0.85 - 0.4 * across) * (i % 3 == 2 ? 0.7 : 1);
    scene.pixels[i] = static_cast<uint8_t>(scene.pixels[i] * light + random.Below(8));
  }
  return scene;
}

Picture PhotoOf(const Picture& cover, const Homography& pose) {
  Picture desk = Desk();
  PaintView(cover, pose.Inverse(), desk);
  return Photograph(desk);
}

class SameThing : public testing::Test, protected IndexedPictures {
 protected:
  std::vector<VerifiedMatch> Search(const Picture& query, int k = 10) {
    return Ok(Find({query, {}, k, {}, MatchKind::kSame}));
  }

  std::vector<Row> Rows(const Picture& query, int k = 10) {
    std::vector<Row> rows;
    for (const VerifiedMatch& match : Search(query, k)) rows.push_back(match.row);
    return rows;
  }
};

TEST_F(SameThing, IsFoundAndPlacedAtAnyAngleInPerspectiveUnderOtherLight) {
  for (Row row = 0; row < 6; ++row) Put(row, Cover(row));
  for (Row row = 0; row < 6; ++row) {
    const Homography pose = Pose(20 + 65.0 * row, 0.45 + 0.08 * row, {190, 150});
    const Picture photo = PhotoOf(Cover(row), pose);
    const std::vector<VerifiedMatch> found = Search(photo);
    ASSERT_EQ(found.size(), 1) << row;
    EXPECT_EQ(found[0].row, row);
    EXPECT_EQ(found[0].kind, MatchKind::kSame);
    EXPECT_GT(found[0].points.size(), 20);
    for (const Position corner : {Position(0, 0), {200, 0}, {200, 280}, {0, 280}}) {
      EXPECT_LT(Length(found[0].map.Inverse()(corner) - pose(corner)), 4);
    }
    EXPECT_THAT(Ok(Find({photo, {}, 10, {}, MatchKind::kCopy})), IsEmpty());
  }
}

TEST_F(SameThing, IsFoundAsASmallPartOfAStoredPicture) {
  Put(0, PhotoOf(Cover(0), Pose(100, 0.45, {120, 150})));
  Put(1, PhotoOf(Cover(1), Pose(100, 0.45, {120, 150})));
  EXPECT_THAT(Rows(Cover(1)), ElementsAre(1));
}

TEST_F(SameThing, EachOfSeveralIsFoundHoweverManyPicturesOneHas) {
  for (Row row = 0; row < 3; ++row) Put(row, Cover(row));
  for (Row row = 3; row < 16; ++row) Put(row, Cover(0));
  Picture desk = Desk(768, 400);
  for (int i = 0; i < 3; ++i) {
    PaintView(Cover(i), Pose(70.0 * i, i == 0 ? 0.9 : 0.55, {150 + 240.0 * i, 200}).Inverse(),
              desk);
  }
  const std::vector<Row> rows = Rows(Photograph(desk), 3);
  EXPECT_THAT(rows, UnorderedElementsAre(testing::AnyOf(0, testing::Ge(3)), 1, 2));
}

TEST_F(SameThing, ThingsThatDifferOnlyInColourRankByIt) {
  const auto flavour = [](int number) {
    const Picture grey = ToGrey(Cover(0));
    Picture carton(grey.width, grey.height, 3);
    for (size_t i = 0; i < carton.pixels.size(); ++i) {
      const bool is_tinted = i > carton.pixels.size() / 2 && std::cmp_not_equal(i % 3, number);
      carton.pixels[i] = grey.pixels[i / 3] * (is_tinted ? 2 : 3) / 3;
    }
    return carton;
  };
  for (int number = 0; number < 3; ++number) Put(number, flavour(number));
  for (int number = 0; number < 3; ++number) {
    EXPECT_THAT(Rows(PhotoOf(flavour(number), Pose(30, 0.7, {190, 150})), 1), ElementsAre(number));
    EXPECT_THAT(Rows(flavour(number), 1), ElementsAre(number));
  }
}

// Rows of words, from an alphabet of twelve letters that every page shares.
Picture Page(uint64_t seed) {
  Random random = Seeded(seed);
  Picture page(384, 288);
  std::ranges::fill(page.pixels, 235);
  for (int top = 8; top < 270; top += 16) {
    for (int left = 8; left < 370; left += 9) {
      if (random.Chance(0.2)) continue;
      const uint64_t letter = Seeded(random.Below(12)).Next();
      for (int i = 0; i < 60; ++i) {
        if ((letter >> (i / 12 * 3 + i % 6 / 2)) % 2 == 1) page.Row(top + i / 6)[left + i % 6] = 20;
      }
    }
  }
  return page;
}

// Windows, of which a few are lit, or else the squares of a chessboard.
Picture Grid(uint64_t seed, bool is_chequered) {
  Random random = Seeded(seed);
  const int pitch = random.Between(14, 24);
  Picture grid(384, 288);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      const int column = x / pitch;
      const int row = y / pitch;
      const bool is_pane = is_chequered ? (column + row) % 2 == 0 : x % pitch > 4 && y % pitch > 6;
      const bool is_lit = Seeded(seed * 10'000 + row * 100 + column).Chance(0.1);
      grid.Row(y)[x] = !is_pane ? 200 : is_lit ? 250 : 50;
    }
  }
  return grid;
}

TEST_F(SameThing, OtherPagesGridsAndWindowsAreNot) {
  for (Row row = 0; row < 5; ++row) {
    Put(row, Page(row));
    Put(5 + row, Grid(row, false));
    Put(10 + row, Grid(row, true));
  }
  for (uint64_t seed = 20; seed < 25; ++seed) {
    for (const Picture& other : {Page(seed), Grid(seed, false), Grid(seed, true)}) {
      fetches = 0;
      EXPECT_THAT(Rows(ViewOf(other, Pose(5, 1, {190, 150}), 384, 288)), IsEmpty()) << seed;
      EXPECT_LE(fetches, 8);
    }
  }
  EXPECT_THAT(Rows(ViewOf(Page(2), Pose(5, 1, {190, 150}), 384, 288)), ElementsAre(2));
}

TEST(CommonRegion, IsCutAtTheHorizon) {
  // The right of the picture lies behind the camera.
  const CommonRegion common = CommonRegion::Of({100, 100}, {.g = -0.02}, {100, 100});
  EXPECT_NEAR(common.bounds.right(), 1.0 / 3, 1e-6);
  EXPECT_NEAR(common.share, 2.0 / 9, 1e-6);
}

}  // namespace
}  // namespace bocage::test
