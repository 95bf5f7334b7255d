#include "core/copies/landmarks.h"

#include <cmath>
#include <numbers>

#include "core/copies/bucket.h"
#include "core/copies/filters.h"
#include "tests/reference/copies.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using copies::kPatchSide;
using copies::Landmarks;

// The kernels add in another order than the reference does.
void ExpectNearly(const Plane& found, const Plane& expected) {
  ASSERT_EQ(found.width(), expected.width());
  ASSERT_EQ(found.height(), expected.height());
  for (int y = 0; y < found.height(); ++y) {
    for (int x = 0; x < found.width(); ++x) ASSERT_NEAR(found.Row(y)[x], expected.Row(y)[x], 1e-3);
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
      copies::Resample(grey, resampled.width(), resampled.height(), found);
      ExpectNearly(found, resampled);
      copies::Blur(found, 1.3, found);
      ExpectNearly(found, blurred);
      copies::AbsoluteDifference(resampled, blurred, found);
      ExpectNearly(found, reference::AbsoluteDifference(resampled, blurred));
    });
  }
}

copies::Patch RandomPatch(Random& random) {
  copies::Patch patch;
  for (float& tone : patch) tone = static_cast<float>(random.Below(256));
  return patch;
}

TEST(Harmonics, AgreeWithTheReference) {
  Random random = Seeded(2);
  const copies::Patch patch = RandomPatch(random);
  OnEveryTarget([&] { EXPECT_EQ(copies::Describe(patch), reference::Describe(patch)); });
}

TEST(Harmonics, FollowTheirPatchThroughFlipsAndTurns) {
  Random random = Seeded(3);
  for (int trial = 0; trial < 10; ++trial) {
    const copies::Patch patch = RandomPatch(random);
    copies::Patch flipped;
    copies::Patch turned;
    for (int y = 0; y < kPatchSide; ++y) {
      for (int x = 0; x < kPatchSide; ++x) {
        flipped[(kPatchSide - 1 - y) * kPatchSide + x] = patch[y * kPatchSide + x];
        turned[x * kPatchSide + kPatchSide - 1 - y] = patch[y * kPatchSide + x];
      }
    }
    const copies::Harmonics harmonics = copies::Describe(patch);
    const copies::SignCode code = copies::SignsOf(harmonics);
    EXPECT_EQ(copies::Flipped(code), copies::SignsOf(copies::Describe(flipped)));
    EXPECT_EQ(copies::QuarterTurned(code), copies::SignsOf(copies::Describe(turned)));
    EXPECT_THAT(copies::Turner(std::numbers::pi / 2)(harmonics),
                testing::Pointwise(testing::FloatNear(0.01), copies::Describe(turned)));
  }
}

TEST(Bucket, ScanAgreesWithTheReferenceAtAnySize) {
  Random random = Seeded(4);
  copies::Bucket bucket;
  std::vector<uint64_t> postings;
  while (postings.size() < 100) {
    const copies::Probe probe = {static_cast<uint32_t>(random.Next()), 0x820841};
    OnEveryTarget([&] {
      std::vector<uint32_t> positions;
      bucket.Scan(probe, positions);
      EXPECT_EQ(positions, reference::Scan(postings, probe));
    });
    bucket.Append(postings.emplace_back(random.Next()));
  }
  for (uint32_t i = 0; i < bucket.size(); ++i) EXPECT_EQ(bucket[i], postings[i]);
}

TEST(Landmarks, AreTheSameOnEveryTargetAndAfterOtherPictures) {
  Random random = Seeded(5);
  const Picture picture = Blobs(200, 150, 3, random);
  const Landmarks expected = Landmarks::Of(picture);
  EXPECT_GT(expected.points.size(), 50);
  OnEveryTarget([&] {
    Landmarks::Of(Noise(random.Between(16, 384), random.Between(16, 384), 1, random));
    EXPECT_EQ(Landmarks::Of(picture), expected);
  });
}

TEST(Landmarks, SurviveStorageAtAnySize) {
  Random random = Seeded(6);
  for (const auto& [width, height] : {std::pair(1, 1), {384, 1}, {16, 16}, {16, 384}, {384, 384}}) {
    const Landmarks landmarks = Landmarks::Of(Noise(width, height, 3, random));
    EXPECT_EQ(Ok(Decode<Landmarks>(Encode(landmarks), "landmarks")), landmarks);
  }
}

TEST(Landmarks, MalformedBytesAreRefused) {
  const auto is_refused = [](std::string_view bytes) {
    return Fails(Decode<Landmarks>(bytes, "list"), Code::kDataLoss, "damaged");
  };
  EXPECT_TRUE(is_refused(Encode(Landmarks{64, 64, {{}}}).substr(0, 15)));
  EXPECT_TRUE(is_refused(Encode(Landmarks{0, 64, {{}}})));
  EXPECT_TRUE(is_refused(Encode(Landmarks{64, 64, {{.detail = 1 << 24}}})));
  EXPECT_TRUE(is_refused(Encode(Landmarks{64, 64, {{.place = {1 << 15}}}})));
  EXPECT_TRUE(is_refused(Encode(Landmarks{64, 64, std::vector<copies::Landmark>(129)})));
}

}  // namespace
}  // namespace bocage::test
