#include "coordinator/training/lease_board.h"

#include <gtest/gtest.h>

namespace bocage::coordinator {
namespace {

using std::chrono::seconds;
constexpr LeaseBoard::Time kStart{};
constexpr LeaseBoard::Time kLate = kStart + LeaseBoard::kLeaseTime + seconds(5);

TEST(LeaseBoard, LendsEachReleasedTaskOnce) {
  LeaseBoard board;
  board.Release(1);
  EXPECT_EQ(board.Lease(kStart), 0);
  EXPECT_EQ(board.Lease(kStart), std::nullopt);
  EXPECT_FALSE(board.IsOpen(1));
  board.Complete(0);
  EXPECT_TRUE(board.AllComplete());
  board.Release(2);
  EXPECT_EQ(board.Lease(kStart), 1);
  EXPECT_EQ(board.CountLeased(kStart), 1);
}

TEST(LeaseBoard, LendsFreshTasksBeforeOverdueOnes) {
  LeaseBoard board;
  board.Release(3);
  board.Lease(kStart);
  board.Lease(kStart + seconds(1));
  EXPECT_EQ(board.CountLeased(kLate), 0);
  EXPECT_EQ(board.Lease(kLate), 2);
  EXPECT_EQ(board.Lease(kLate), 0);
  board.Complete(1);
  EXPECT_EQ(board.Lease(kLate), std::nullopt);
}

TEST(LeaseBoard, FreesAFailedTaskAtOnce) {
  LeaseBoard board;
  board.Release(1);
  for (const int failures : {1, 2}) {
    EXPECT_EQ(board.Lease(kStart), 0);
    EXPECT_EQ(board.Fail(0), failures);
  }
}

}  // namespace
}  // namespace bocage::coordinator
