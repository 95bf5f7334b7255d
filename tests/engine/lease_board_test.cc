#include "engine/tasks/lease_board.h"

#include <gtest/gtest.h>

namespace bocage::engine {
namespace {

using namespace std::chrono_literals;

class Board : public testing::Test {
 protected:
  std::optional<int> Lease(const std::string& worker) {
    board_.Expire(now_);
    return board_.LeaseFree(worker, connected_, now_);
  }

  LeaseBoard board_{10s};
  LeaseBoard::Time now_;
  LeaseBoard::Names connected_ = {"a", "b"};
};

TEST_F(Board, LendsEachTaskOnce) {
  board_.Add();
  EXPECT_EQ(Lease("a"), 0);
  EXPECT_EQ(Lease("b"), std::nullopt);
  board_.Complete(0, "a", now_);
  EXPECT_FALSE(board_.IsOpen(0));
  EXPECT_EQ(board_.Add(), 1);
  EXPECT_EQ(Lease("b"), 1);
  EXPECT_EQ(board_.CountLeased(), 1);
  EXPECT_FALSE(board_.CountByWorker().contains("a"));
}

TEST_F(Board, KeepsEachWorkerToAGroupOfItsOwnWhileItCan) {
  for (int task = 0; task < 6; ++task) board_.Add(task / 3);
  EXPECT_EQ(Lease("a"), 0);
  EXPECT_EQ(Lease("b"), 3);
  EXPECT_EQ(Lease("b"), 4);
  EXPECT_EQ(Lease("b"), 5);
  EXPECT_EQ(Lease("b"), 1);
  EXPECT_EQ(Lease("a"), 2);
}

TEST_F(Board, LendsAnUrgentTaskFirst) {
  board_.Add();
  board_.Add(LeaseBoard::kUrgent);
  EXPECT_EQ(Lease("a"), 1);
}

TEST_F(Board, LendsATaskAgainOnlyOnceItsRenewalsStop) {
  board_.Add();
  Lease("a");
  for (int i = 0; i < 5; ++i) {
    now_ += 9s;
    EXPECT_EQ(Lease("b"), std::nullopt);
    EXPECT_TRUE(board_.Renew(0, "a", now_));
  }
  now_ += 10s;
  EXPECT_EQ(Lease("b"), 0);
  EXPECT_EQ(board_.Expire(now_), 1);
  board_.Complete(0, "b", now_);
  EXPECT_FALSE(board_.Renew(0, "a", now_));
}

TEST_F(Board, TakesAWorkersWordForATaskThatItNeverLent) {
  board_.Add();
  board_.Add();
  EXPECT_TRUE(board_.Renew(0, "a", now_));
  EXPECT_EQ(Lease("b"), 1);
}

TEST_F(Board, FreesTheTasksOfAWorkerThatLeavesAndCountsNoLoss) {
  board_.Add();
  Lease("a");
  board_.Dismiss("a");
  EXPECT_EQ(Lease("b"), 0);
  EXPECT_EQ(board_.Expire(now_), 0);
}

TEST_F(Board, KeepsAFailedTaskForAWorkerThatHasNotTriedIt) {
  board_.Add();
  Lease("a");
  EXPECT_EQ(board_.Fail(0, "a"), 1);
  EXPECT_EQ(Lease("a"), std::nullopt);
  EXPECT_EQ(Lease("b"), 0);
  EXPECT_EQ(board_.Fail(0, "b"), 2);
  EXPECT_EQ(Lease("a"), 0);
}

TEST_F(Board, DoublesASlowTaskOnceAndOnAnotherWorker) {
  board_.Add(LeaseBoard::kUrgent);
  board_.Add();
  board_.Add();
  Lease("a");
  now_ += 9s;
  board_.Complete(0, "a", now_);
  Lease("a");
  Lease("b");
  now_ += 2s;
  board_.Complete(2, "b", now_);
  now_ += 2s;
  EXPECT_EQ(board_.LeaseSlow("b", now_), std::nullopt);
  now_ += 2s;
  EXPECT_EQ(board_.LeaseSlow("a", now_), std::nullopt);
  EXPECT_EQ(board_.LeaseSlow("b", now_), 1);
  EXPECT_EQ(board_.LeaseSlow("c", now_), std::nullopt);
}

}  // namespace
}  // namespace bocage::engine
