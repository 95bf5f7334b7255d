#include "core/features/keypoints/keypoints.h"

#include <bit>
#include <cmath>
#include <set>

#include "core/base/digest.h"
#include "core/features/keypoints/probes.h"
#include "core/image/filters.h"
#include "core/image/resample.h"
#include "tests/reference/keypoints.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using keypoints::BinaryCode;
using keypoints::Keypoints;
using ::testing::FloatNear;
using ::testing::Pointwise;

// The kernels add in another order than the reference does.
void ExpectNearly(const Plane& found, const Plane& expected, double error = 1e-3) {
  ASSERT_EQ(found.width(), expected.width());
  ASSERT_EQ(found.height(), expected.height());
  for (int y = 0; y < found.height(); ++y) {
    for (int x = 0; x < found.width(); ++x) ASSERT_NEAR(found.Row(y)[x], expected.Row(y)[x], error);
  }
}

TEST(Filters, AgreeWithTheReferenceAtAnySize) {
  Random random = Seeded(1);
  for (const auto& [width, height] : {std::pair(64, 48), {1, 1}, {2, 9}, {33, 3}, {97, 31}}) {
    const Picture grey = Noise(40, 20, 1, random);
    const Plane resampled = reference::Resample(grey, width, height);
    const Plane blurred = reference::Blur(resampled, 1.3);
    OnEveryTarget([&] {
      Plane found;
      Resample(grey, resampled.width(), resampled.height(), found);
      ExpectNearly(found, resampled);
      Blur(found, 1.3, found);
      ExpectNearly(found, blurred);
    });
  }
}

Plane NoisePlane(int width, int height, Random& random) {
  return reference::Resample(Noise(width, height, 1, random), width, height);
}

TEST(ScaleSpace, ItsKernelsAgreeWithTheReferenceAtAnySize) {
  Random random = Seeded(2);
  for (const auto& [width, height] : {std::pair(64, 48), {3, 3}, {68, 9}, {131, 12}}) {
    const Plane plane = NoisePlane(width, height, random);
    const Plane finer = NoisePlane(width, height, random);
    const Plane coarser = NoisePlane(width, height, random);
    OnEveryTarget([&] {
      Plane response;
      keypoints::HessianResponse(plane, 0.5F, response);
      ExpectNearly(response, reference::HessianResponse(plane, 0.5F), 0.1);
      for (const int margin : {1, 2}) {
        std::vector<Pixel> maxima;
        keypoints::FindMaxima(finer, plane, coarser, 200, margin, maxima);
        EXPECT_EQ(maxima, reference::FindMaxima(finer, plane, coarser, 200, margin));
      }
    });
  }
}

TEST(ScaleSpace, FindsABlobAtItsPlaceAndSize) {
  for (const double size : {1.6, 2.5, 4.0, 7.0}) {
    Plane plane(120, 100);
    for (int y = 0; y < plane.height(); ++y) {
      for (int x = 0; x < plane.width(); ++x) {
        plane.Row(y)[x] = static_cast<float>(
            200 * std::exp(-SquaredLength(Position(x - 60.3, y - 48.6)) / (2 * size * size)));
      }
    }
    keypoints::ScaleSpace space;
    space.Build(plane);
    const keypoints::Blob blob = space.Strongest(1).at(0);
    EXPECT_NEAR(blob.x, 60.3, size / 10);
    EXPECT_NEAR(blob.y, 48.6, size / 10);
    EXPECT_NEAR(blob.size / size, 1, 0.12);
  }
}

TEST(Harmonics, AndTheirProjectionAgreeWithTheReference) {
  Random random = Seeded(3);
  keypoints::ScaleSpace space;
  space.Build(NoisePlane(90, 70, random));
  const std::vector<keypoints::Blob> blobs = space.Strongest(keypoints::kDiscsAtOnce - 3);
  ASSERT_EQ(blobs.size(), keypoints::kDiscsAtOnce - 3);
  std::vector<keypoints::Disc> expected(blobs.size());
  std::ranges::transform(blobs, expected.begin(),
                         [&](const auto& blob) { return reference::MeasureDisc(space, blob); });
  OnEveryTarget([&] {
    std::vector<keypoints::Disc> discs(blobs.size());
    keypoints::MeasureDiscs(space, blobs, discs.data());
    for (size_t i = 0; i < blobs.size(); ++i) {
      for (int term = 0; term < keypoints::kTerms; ++term) {
        EXPECT_THAT(discs[i].harmonics[term],
                    Pointwise(FloatNear(1e-3), expected[i].harmonics[term]));
      }
      EXPECT_THAT(discs[i].directions, Pointwise(FloatNear(1e-3), expected[i].directions));
      EXPECT_THAT(keypoints::Project(discs[i].harmonics),
                  Pointwise(FloatNear(1e-3), reference::Project(discs[i].harmonics)));
    }
  });
}

TEST(Keypoints, KeepTheirCodesThroughTurnsAndMirrors) {
  Random random = Seeded(3);
  const Picture picture = Blobs(257, 257, 1, random);
  Picture turned = picture;
  Picture mirrored = picture;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      turned.Row(x)[256 - y] = mirrored.Row(y)[256 - x] = picture.Row(y)[x];
    }
  }
  const std::vector<keypoints::Keypoint> points = Keypoints::Of(picture).points[keypoints::kPlain];
  ASSERT_GT(points.size(), 40);
  for (const bool is_mirrored : {false, true}) {
    const auto others = Keypoints::Of(is_mirrored ? mirrored : turned).points[keypoints::kPlain];
    const size_t kept = std::ranges::count_if(points, [&](const keypoints::Keypoint& point) {
      const BinaryCode code = is_mirrored ? keypoints::Mirrored(point.code) : point.code;
      return std::ranges::any_of(
          others, [&](const auto& other) { return std::popcount(other.code ^ code) <= 2; });
    });
    EXPECT_GT(kept, points.size() * 3 / 4);
  }
}

keypoints::BitOdds RandomOdds(Random& random) {
  keypoints::BitOdds odds;
  for (float& bit : odds) bit = static_cast<float>(random.Uniform(-2.5, 2.5));
  return odds;
}

TEST(Codes, AreWeighedAndListedAsTheReferenceDoes) {
  Random random = Seeded(4);
  const BinaryCode other = random.Next();
  std::vector<keypoints::BitOdds> odds(40);
  std::ranges::generate(odds, [&] { return RandomOdds(random); });
  OnEveryTarget([&] {
    std::vector<keypoints::WeightedCode> codes;
    std::vector<keypoints::LikeCode> expected;
    for (uint32_t i = 0; i < odds.size(); ++i) {
      const auto& code = codes.emplace_back(keypoints::WeightedCode::Of(odds[i]));
      const float likeness = code.Likeness(reference::Distance(odds[i], other));
      if (i >= 5 && likeness > 0) expected.push_back({i, likeness});
    }
    std::vector<keypoints::LikeCode> found;
    keypoints::ListLikeCodes(codes.data(), 5, codes.size(), other, 0, found);
    EXPECT_GT(found.size(), 5);
    EXPECT_EQ(found, expected);
  });
}

TEST(Probes, FlipOnlyUnsureBitsOfTheKeyAndNeverRepeat) {
  keypoints::QueryPoint point{keypoints::WeightedCode::Of(BinaryCode{0})};
  point.sureness.fill(200);
  point.sureness[3] = point.sureness[9] = point.sureness[20] = 5;
  std::vector<BinaryCode> keys;
  keypoints::ListKeys(point, 16, 40, keys);
  EXPECT_THAT(keys, ElementsAre(0, BinaryCode{1} << 60, BinaryCode{1} << 54,
                                BinaryCode{1} << 60 | BinaryCode{1} << 54));
}

TEST(Postings, AreFoundAsTheReferenceFindsThemHoweverFarTheyAreSorted) {
  Random random = Seeded(5);
  // All in four shards, so that those grow large.
  const auto any_code = [&] { return random.Next() >> 10; };
  const auto pose_of = [](size_t i) {
    return static_cast<uint32_t>(i * 7919 % (1 << keypoints::Posting::kPoseBits));
  };
  keypoints::Postings postings;
  std::vector<BinaryCode> codes;
  for (const size_t size : {1, 7, 30, 300, 310, 6000, 6020}) {
    for (auto i = static_cast<uint32_t>(codes.size()); i < size; ++i) {
      postings.Add(codes.emplace_back(any_code()), {i, pose_of(i)});
    }
    while (size % 100 == 0 && !postings.IsSettled()) postings.SettleSome();
    for (const int key_bits : {12, 15, 21}) {
      const keypoints::BitOdds odds = RandomOdds(random);
      const std::vector keys = {codes.back(), codes.back() ^ BinaryCode{1} << 52};
      const auto code = keypoints::WeightedCode::Of(odds);
      const int max_distance = code.Distance(codes.back());
      std::multiset<keypoints::Posting> expected;
      for (const size_t i : reference::FindCodes(codes, odds, keys, key_bits, max_distance)) {
        expected.insert({static_cast<uint32_t>(i), pose_of(i)});
      }
      const auto check = [&] {
        std::vector<keypoints::Neighbour> neighbours;
        postings.Find(code, keys, key_bits, max_distance, neighbours);
        std::multiset<keypoints::Posting> found;
        for (const keypoints::Neighbour& neighbour : neighbours) {
          found.insert(neighbour.posting());
          EXPECT_EQ(neighbour.distance,
                    reference::Distance(odds, codes.at(neighbour.posting().slot)));
        }
        EXPECT_EQ(found, expected);
      };
      check();  // This kernel has a target that the others lack.
      OnEveryTarget(check);
    }
  }
}

TEST(Keypoints, AreTheSameOnEveryTargetAndAfterOtherPictures) {
  Random random = Seeded(5);
  const Picture picture = Blobs(200, 150, 3, random);
  const Keypoints expected = Keypoints::Of(picture);
  EXPECT_GT(expected.points[keypoints::kPlain].size(), 50);
  OnEveryTarget([&] {
    Keypoints::Of(Noise(random.Between(16, 384), random.Between(16, 384), 1, random));
    EXPECT_EQ(Keypoints::Of(picture), expected);
  });
}

// Databases hold keypoints for good. If these bytes must change, so must their version.
TEST(Keypoints, KeepTheirStoredBytes) {
  Random random = Seeded(5);
  EXPECT_EQ(Fingerprint(Encode(Keypoints::Of(Blobs(201, 151, 3, random)))).substr(0, 16),
            "739f2e9a01357c53");
}

TEST(Keypoints, SurviveStorageAtAnySize) {
  Random random = Seeded(6);
  for (const auto& [width, height] : {std::pair(1, 1), {384, 1}, {16, 16}, {16, 384}, {384, 384}}) {
    const Keypoints keypoints = Keypoints::Of(Noise(width, height, 3, random));
    EXPECT_EQ(Ok(Decode<Keypoints>(Encode(keypoints), "keypoints")), keypoints);
  }
}

TEST(Keypoints, MalformedBytesAreRefused) {
  const auto is_refused = [](std::string_view bytes) {
    return Fails(Decode<Keypoints>(bytes, "list"), Code::kDataLoss, "damaged");
  };
  const auto with = [](uint16_t width, keypoints::Keypoint point, size_t count = 1) {
    return Encode(Keypoints{width, 64, {std::vector(count, point)}});
  };
  constexpr keypoints::Keypoint kSound = {.x = 100, .y = 100, .axis_x = 80};
  EXPECT_TRUE(Decode<Keypoints>(with(64, kSound), "list").ok());
  EXPECT_TRUE(is_refused(with(64, kSound).substr(0, 15)));
  EXPECT_TRUE(is_refused(with(0, kSound)));
  EXPECT_TRUE(is_refused(with(385, kSound)));
  EXPECT_TRUE(is_refused(with(64, {.x = 64 * 64, .axis_x = 80})));
  EXPECT_TRUE(is_refused(with(64, {.y = -1, .axis_x = 80})));
  EXPECT_TRUE(is_refused(with(64, {.x = 100, .y = 100})));
  EXPECT_TRUE(is_refused(with(64, kSound, Keypoints::kMaxPoints[0] + 1)));
}

}  // namespace
}  // namespace bocage::test
