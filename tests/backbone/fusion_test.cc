// The ridge on a backbone's vectors, and how its scores join the forest's.
#include "core/learners/backbone/fusion.h"

#include <cmath>
#include <numeric>

#include "core/learners/backbone/classifier.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using backbone::Fusion;

double PlainCosine(const PooledVector& a, const PooledVector& b) {
  const auto dot = [](const PooledVector& x, const PooledVector& y) {
    return std::inner_product(x.values.begin(), x.values.end(), y.values.begin(), 0.0);
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

TEST(KernelRidge, ScoresAreThePlainSumsOfTheKernel) {
  constexpr int kExamples = 20;
  constexpr double kDecay = 1.5;
  Random random = Seeded(4);
  std::vector<PooledVector> vectors(kExamples + 1);
  for (PooledVector& vector : vectors) {
    for (int i = 0; i < 45; ++i)
      vector.values.push_back(static_cast<int8_t>(random.Between(-60, 127)));
  }
  const std::span<const PooledVector> examples = std::span(vectors).first(kExamples);
  double variance = 1;
  for (const PooledVector& a : examples) {
    for (const PooledVector& b : examples) variance -= PlainCosine(a, b) / (kExamples * kExamples);
  }
  const auto kernel = [&](int a, int b) {
    return std::exp(kDecay * (PlainCosine(vectors[a], vectors[b]) - 1) / variance);
  };
  double expected = 0;
  for (int i = 0; i < kExamples; ++i) expected += (i - 7) * kernel(i, kExamples);

  OnEveryTarget([&] {
    const KernelRidge fitted = KernelRidge::Fit(examples, kDecay, [&](const Plane& gram) {
      EXPECT_NEAR(gram.Row(3)[11], kernel(3, 11), 1e-4);
      Plane coefficients(1, kExamples);
      for (int i = 0; i < kExamples; ++i) *coefficients.Row(i) = static_cast<float>(i - 7);
      return coefficients;
    });
    const auto ridge = Ok(Decode<KernelRidge>(Encode(fitted), "ridge", 1));
    EXPECT_NEAR(ridge.Scores(ridge.Cosines(vectors.back())).at(0), expected, 1e-3);
  });
}

// Two classes. Each side sees the truth through noise of its own.
class TwoOpinions {
 public:
  TwoOpinions(double forest_noise, double backbone_noise) {
    Random random = Seeded(5);
    const auto seen = [&](int label, double noise) {
      return 2 * label - 1 +
             noise * (random.Uniform(-1, 1) + random.Uniform(-1, 1) + random.Uniform(-1, 1));
    };
    for (int i = 0; i < kCount; ++i) {
      const double logit = 2 * seen(i % 2, forest_noise) / (forest_noise * forest_noise);
      const auto share = static_cast<float>(1 / (1 + std::exp(-logit)));
      const auto score = static_cast<float>(0.5 + seen(i % 2, backbone_noise) /
                                                      (2 + 2 * backbone_noise * backbone_noise));
      forest_[i] = {1 - share, share};
      scores_[i] = {1 - score, score};
      samples_.push_back({i % 2, forest_[i], scores_[i]});
    }
    fusion = Fusion::Fit(samples_, std::vector{kCount / 2, kCount / 2});
    for (int i = 0; i < kCount; ++i) {
      forest_errors += int{ArgMax(forest_[i]) != i % 2};
      backbone_errors += int{ArgMax(scores_[i]) != i % 2};
      joined_errors += int{ArgMax(fusion.Join(forest_[i], scores_[i])) != i % 2};
    }
  }

  Fusion fusion;
  int forest_errors = 0;
  int backbone_errors = 0;
  int joined_errors = 0;

 private:
  static constexpr int kCount = 1000;

  std::vector<std::vector<float>> forest_{kCount};
  std::vector<std::vector<float>> scores_{kCount};
  std::vector<Fusion::Sample> samples_;
};

TEST(Fusion, TwoEqualOpinionsBeatEither) {
  const TwoOpinions even(1, 1);
  EXPECT_LT(even.joined_errors, 0.7 * std::min(even.forest_errors, even.backbone_errors));
}

TEST(Fusion, TheBetterOpinionWeighsMore) {
  const TwoOpinions good_forest(0.7, 4);
  const TwoOpinions good_backbone(1.5, 0.5);
  EXPECT_GT(good_forest.fusion.forest_share(), good_backbone.fusion.forest_share());
  EXPECT_LE(good_forest.joined_errors, good_forest.forest_errors + 5);
  EXPECT_LE(good_backbone.joined_errors, good_backbone.backbone_errors + 5);
}

TEST(Fusion, TheNetworkIsSkippedOnlyWhereItSeldomCorrectsTheForest) {
  const backbone::Classifier trusting({.fusion = TwoOpinions(0.7, 4).fusion});
  EXPECT_FALSE(trusting.IsNeeded({{0.92F, 0.08F}, 0.9F}));
  EXPECT_TRUE(trusting.IsNeeded({{0.8F, 0.2F}, 0.9F}));
  EXPECT_TRUE(trusting.IsNeeded({{1, 0}, 0.55F})) << "it may be a stranger";
  EXPECT_FALSE(trusting.IsNeeded({{0.5F, 0.5F}, 0})) << "it is blank";
  const backbone::Classifier wary({.fusion = TwoOpinions(1, 0.3).fusion});
  EXPECT_TRUE(wary.IsNeeded({{0.92F, 0.08F}, 0.9F}));
}

}  // namespace
}  // namespace bocage::test
