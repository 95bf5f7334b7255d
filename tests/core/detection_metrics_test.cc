// tests/boxes compares the figures with those of pycocotools.
#include "core/learning/detection_metrics.h"

#include <gmock/gmock.h>

#include <vector>

namespace bocage::test {
namespace {

TEST(DetectionMetrics, CountsDoublesAsFalseAlarmsAndExcusesCrowds) {
  const std::vector<DetectionMetrics::Truth> truths = {
      {0, Box::Between(0, 0, 10, 10)},
      {0, Box::Between(20, 0, 30, 10)},
      {0, Box::Between(0, 50, 99, 99), /*is_crowd=*/true}};
  const std::vector<DetectionMetrics::Found> found = {{0, 0.8F, Box::Between(0, 0, 10, 10)},
                                                      {0, 0.9F, Box::Between(0, 0, 10, 5)},
                                                      {0, 0.7F, Box::Between(5, 60, 15, 70)},
                                                      {0, 0.1F, Box::Between(20, 0, 30, 10)},
                                                      {1, 0.6F, Box::Between(20, 0, 30, 10)}};
  DetectionMetrics metrics;
  const DetectionMetrics::Mistakes mistakes = metrics.AddScene(truths, found);
  metrics.AddScene({}, {});

  EXPECT_THAT(mistakes.misses, testing::ElementsAre(1));
  EXPECT_THAT(mistakes.false_alarms, testing::ElementsAre(0, 4));
  const DetectionMetrics::Score total = metrics.Total();
  EXPECT_DOUBLE_EQ(total.precision(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(total.recall(), 0.5);
  EXPECT_DOUBLE_EQ(total.count_error, 0.5);
  EXPECT_NEAR(total.ap50, (51 + 50 * 2.0 / 3) / 101, 1e-9);
  EXPECT_NEAR(total.ap, (total.ap50 + 9 * 2.0 / 3) / 10, 1e-9);
}

}  // namespace
}  // namespace bocage::test
