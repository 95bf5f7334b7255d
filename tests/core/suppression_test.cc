#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "core/base/random.h"
#include "core/learners/rcnn/boxes.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

bool OverlapsByAThird(const rcnn::Detection& stronger, const rcnn::Detection& weaker) {
  return IoU(stronger.box, weaker.box) > 1 / 3.0F;
}

TEST(Suppression, OnAGridAgreesWithComparingEveryPair) {
  Random random = Seeded(1);
  const auto draw = [&](double low, double high) {
    return static_cast<float>(random.Uniform(low, high));
  };
  // Each one's label tells it from the others.
  std::vector<rcnn::Detection> all(500);
  for (int i = 0; i < std::ssize(all); ++i)
    all[i] = {i, draw(0, 1), {draw(40, 300), draw(40, 300), draw(10, 80), draw(10, 80)}};

  std::vector<std::vector<int>> on_grid;
  for (const auto& [kept, suppressed] : rcnn::SuppressNonMaxima(all, 32, OverlapsByAThird)) {
    on_grid.push_back({kept.label});
    for (const rcnn::Detection& each : suppressed) on_grid.back().push_back(each.label);
  }

  std::vector<rcnn::Detection> sorted = all;
  std::ranges::stable_sort(sorted, std::greater(), &rcnn::Detection::confidence);
  std::vector<std::vector<int>> by_pairs;
  for (const rcnn::Detection& each : sorted) {
    const auto group = std::ranges::find_if(by_pairs, [&](const std::vector<int>& labels) {
      return OverlapsByAThird(all[labels[0]], each);
    });
    (group == by_pairs.end() ? by_pairs.emplace_back() : *group).push_back(each.label);
  }
  EXPECT_EQ(on_grid, by_pairs);
}

TEST(Suppression, BoxesOfTheSameObjectVoteByTheirConfidence) {
  const rcnn::Maximum maximum = {.kept = {0, 0.75F, {50, 50, 40, 40}},
                                 .suppressed = {{0, 0.25F, {54, 50, 40, 48}},
                                                {1, 0.5F, {46, 50, 40, 40}},    // Another class.
                                                {0, 0.5F, {40, 40, 10, 10}}}};  // A part.
  const auto [label, confidence, box] = maximum.Voted();
  EXPECT_EQ(confidence, 0.75F);
  EXPECT_THAT((std::vector{box.x, box.y, box.width, box.height}),
              testing::ElementsAre(51, 50, 40, 42));
}

}  // namespace
}  // namespace bocage::test
