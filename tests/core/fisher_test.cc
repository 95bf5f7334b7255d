#include "tests/reference/fisher.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/image/resize.h"
#include "core/learners/fisher/codebook_fitter.h"
#include "core/learners/fisher/encoder.h"
#include "core/learning/ridge.h"
#include "core/learning/sampling.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using fisher::kFamilies;

constexpr int kFirstSide = fisher::kLevelSides[0];

std::vector<int16_t> RandomShorts(int count, int bound, Random& random) {
  std::vector<int16_t> values(count);
  for (int16_t& value : values) value = static_cast<int16_t>(random.Between(-bound, bound));
  return values;
}

fisher::Encoder EncoderFor(const Picture& picture) {
  fisher::Encoder encoder{.colour = true};
  fisher::CellPyramid pyramid;
  fisher::MakeCells(picture, true, pyramid);
  Random random = Seeded(1);
  for (int i = 0; i < fisher::kFamilyCount; ++i) {
    fisher::CodebookFitter fitter(kFamilies[i]);
    fitter.Sample(pyramid, 1000, random);
    encoder.codebooks[i] = fitter.Fit(random);
  }
  return encoder;
}

std::vector<int16_t> VectorOf(const fisher::Encoder& encoder, const Picture& picture) {
  std::vector<int16_t> vector(fisher::kVectorSize);
  encoder.Describe(picture, vector.data());
  return vector;
}

double CosineIn(int family, const std::vector<int16_t>& a, const std::vector<int16_t>& b) {
  const int first = fisher::FirstOf(family);
  return std::inner_product(a.begin() + first, a.begin() + fisher::FirstOf(family + 1),
                            b.begin() + first, 0.0) /
         (fisher::kVectorLength * fisher::kVectorLength);
}

TEST(FisherKernels, MultiplyMatricesOfAnyShape) {
  Random random = Seeded(1);
  for (const auto& [rows, depth, columns] : {std::array{1, 2, 32}, {7, 72, 96}, {33, 10, 64}}) {
    const std::vector<int16_t> left = RandomShorts(rows * depth, 4000, random);
    const std::vector<int16_t> right = RandomShorts(depth * columns, 4000, random);
    const PackedMatrix packed(depth, columns, [&, width = columns](int row, int column) {
      return right[row * width + column];
    });
    const std::vector<int32_t> expected = reference::Multiply(left, right, rows, depth, columns);
    OnEveryTarget([&, count = rows, stride = depth] {
      std::vector<int32_t> product(expected.size());
      Multiply(left.data(), count, stride, packed, product.data());
      EXPECT_EQ(product, expected);
    });
  }
  const std::vector<int16_t> a = RandomShorts(96, 4000, random);
  const std::vector<int16_t> b = RandomShorts(96, 127, random);
  const std::vector<int8_t> bytes(b.begin(), b.end());
  OnEveryTarget([&] { EXPECT_EQ(Dot(a, bytes.data()), reference::Multiply(a, b, 1, 96, 1)[0]); });
}

TEST(FisherKernels, MakeTheCellsOfTheirDefinition) {
  Random random = Seeded(2);
  const Picture picture = Noise(kFirstSide, kFirstSide, 3, random);
  for (const auto kind : {fisher::kEdgeCells, fisher::kPixelCells, fisher::kColourCells}) {
    const auto expected = reference::Cells(picture, kind);
    OnEveryTarget([&] {
      fisher::CellPyramid pyramid;
      fisher::MakeCells(picture, true, pyramid);
      double worst = 0;
      for (size_t i = 0; i < expected.size(); ++i) {
        for (int c = 0; c < fisher::kCellChannels; ++c)
          worst = std::max(worst, std::abs(pyramid.level(0).cells[kind][i][c] - expected[i][c]));
      }
      EXPECT_LT(worst, 1.5) << kind;
    });
  }
}

TEST(FisherKernels, StretchAPictureOfAnySizeWithoutChangingItsTone) {
  for (const auto& [width, height] :
       {std::pair{1, 1}, {3, 500}, {161, 159}, {320, 480}, {1151, 7}}) {
    Picture picture(width, height);
    std::ranges::fill(picture.pixels, 120);
    fisher::CellPyramid pyramid;
    fisher::MakeCells(picture, true, pyramid);
    for (const fisher::Cell& cell : pyramid.level(fisher::kLevels - 1).cells[fisher::kColourCells])
      ASSERT_NEAR(cell[0], 64 * 10, 1) << width << " by " << height;
  }
}

TEST(FisherKernels, GiveTheVectorOfItsDefinition) {
  Random random = Seeded(3);
  const fisher::Encoder encoder = EncoderFor(Blobs(200, 150, 3, random));
  const Picture picture = Blobs(200, 150, 3, random);
  const std::vector<int16_t> vector = VectorOf(encoder, picture);
  fisher::CellPyramid pyramid;
  fisher::MakeCells(picture, true, pyramid);
  for (int i = 0; i < fisher::kFamilyCount; ++i) {
    std::vector<fisher::Patch> patches;
    fisher::FindPatches(pyramid, kFamilies[i], patches);
    std::vector<int16_t> values(patches.size() * kFamilies[i].PatchSize());
    fisher::GatherPatches(patches, kFamilies[i], values.data());
    std::vector<fisher::Point> points(patches.size());
    encoder.codebooks[i].projection.Apply(kFamilies[i], patches, values.data(), points.data());
    const std::vector<double> expected =
        reference::FisherVector(encoder.codebooks[i], points, patches);
    for (size_t j = 0; j < expected.size(); ++j)
      ASSERT_NEAR(vector[fisher::FirstOf(i) + j], expected[j], 1) << i;
  }
}

TEST(FisherKernels, GiveTheSameBitsOnEveryTarget) {
  Random random = Seeded(4);
  const Picture picture = Blobs(333, 97, 3, random);
  const fisher::Encoder encoder = EncoderFor(picture);
  const std::vector<int16_t> expected = VectorOf(encoder, ToGrey(picture));
  OnEveryTarget([&] {
    EXPECT_TRUE(Encode(EncoderFor(picture)) == Encode(encoder));
    EXPECT_TRUE(VectorOf(encoder, ToGrey(picture)) == expected);
  });
}

TEST(FisherVectors, ChangeWithATurnOnlyInTheFamiliesThatShould) {
  Random random = Seeded(5);
  Picture picture = Resize(Noise(24, 24, 3, random), kFirstSide, kFirstSide);
  Picture turned = picture;
  for (int y = 0; y < kFirstSide; ++y) {
    for (int x = 0; x < kFirstSide; ++x)
      std::copy_n(picture.Row(y) + 3 * x, 3, turned.Row(x) + 3 * (kFirstSide - 1 - y));
  }
  const fisher::Encoder encoder = EncoderFor(Resize(Noise(24, 24, 3, random), 200, 200));
  for (int i = 0; i < fisher::kFamilyCount; ++i) {
    const double cosine = CosineIn(i, VectorOf(encoder, picture), VectorOf(encoder, turned));
    EXPECT_EQ(cosine > 0.7, kFamilies[i].symmetry == fisher::Symmetry::kMirrorAndTurn)
        << i << " has " << cosine;
  }
}

TEST(FisherVectors, AreFiniteWhenTrainingShowedNothing) {
  Random random = Seeded(6);
  const fisher::Encoder encoder =
      Ok(Decode<fisher::Encoder>(Encode(EncoderFor(Picture(9, 9))), ""));
  const std::vector<int16_t> vector = VectorOf(encoder, Blobs(90, 90, 3, random));
  for (int i = 0; i < fisher::kFamilyCount; ++i) EXPECT_LT(CosineIn(i, vector, vector), 1.1);
}

TEST(Ridge, ScoresAGroupAsAFitWithoutItWould) {
  constexpr int kExamples = 150;
  constexpr int kFeatures = 200;
  constexpr int kHeldOut = 7;  // The last ones.
  Random random = Seeded(7);
  const std::vector<int16_t> features = RandomShorts(kExamples * kFeatures, 100, random);
  const auto product = [&](int i, int j) {
    const int16_t* a = &features[i * kFeatures];
    return std::inner_product(a, a + kFeatures, &features[j * kFeatures], 0.0F) / 700'000;
  };
  std::vector<int> labels(kExamples);
  std::vector<int> groups(kExamples);
  for (int i = 0; i < kExamples; ++i) {
    labels[i] = random.Below(3);
    groups[i] = std::min(i, kExamples - kHeldOut);
  }
  const auto fit = [&](int count) {
    Plane gram(count, count);
    for (int i = 0; i < count; ++i) {
      for (int j = i; j < count; ++j) gram.Row(i)[j] = product(i, j) + (i == j ? 0.05F : 0);
    }
    return RidgeFit::Of(gram, std::span(labels).first(count), std::span(groups).first(count), 3);
  };
  const RidgeFit whole = fit(kExamples);
  const RidgeFit without = fit(kExamples - kHeldOut);
  for (int i = kExamples - kHeldOut; i < kExamples; ++i) {
    for (int label = 0; label < 3; ++label) {
      float score = 0;
      for (int j = 0; j < kExamples - kHeldOut; ++j)
        score += without.coefficients.Row(j)[label] * product(i, j);
      EXPECT_NEAR(whole.held_out.Row(i)[label], score, 1e-3);
    }
  }
}

TEST(Sampling, KeepsAGroupInOneFoldUnlessItIsMostOfAClass) {
  const std::vector labels = {0, 0, 0, 0, 1, 1, 1, 2, 2, 2};
  const std::vector<int> groups =
      HoldOutGroups(labels, std::vector{7, 7, kNoGroup, kNoGroup, 7, 8, 8, 7, 7, 7}, 3);
  EXPECT_THAT(groups, ElementsAre(0, 0, 2, 3, 0, 5, 5, 7, 8, 9));
  EXPECT_THAT(HoldOutGroups(std::vector(5, 0), std::vector{7, 7, 7, 7, kNoGroup}, 1),
              ElementsAre(0, 1, 2, 3, 4));
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const std::vector<int> folds = AssignFolds(labels, 3, seed, groups);
    EXPECT_EQ(std::set({folds[0], folds[1], folds[4]}).size(), 1);
    EXPECT_EQ(folds[5], folds[6]);
    EXPECT_EQ(std::set(folds.begin() + 7, folds.end()).size(), 3);
  }
}

}  // namespace
}  // namespace bocage::test
