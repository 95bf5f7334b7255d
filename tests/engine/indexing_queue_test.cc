#include "engine/indexing/indexing_queue.h"

#include "tests/support/checks.h"

namespace bocage::test {
namespace {

TEST(IndexingQueue, APausedCollectionHoldsUpNoOther) {
  engine::IndexingQueue queue;
  const std::vector<std::string> ids = {"a", "b"};
  for (const char* collection : {"failing", "sound"})
    queue.Add(queue.BackgroundJob(collection), ids);
  const auto next = [&] {
    return queue.Take(1).value_or(engine::IndexingQueue::Images{"none"}).collection;
  };
  EXPECT_EQ(next(), "failing");
  EXPECT_TRUE(queue.Pause("failing", std::chrono::hours(1)));
  queue.Fail("failing", "a", Error(Code::kInternal, "no runtime"));
  EXPECT_FALSE(queue.Pause("failing", std::chrono::hours(1)));

  EXPECT_EQ(next(), "sound");
  EXPECT_EQ(next(), "sound");
  EXPECT_EQ(next(), "none");
  EXPECT_EQ(queue.waiting(), 2);
}

}  // namespace
}  // namespace bocage::test
