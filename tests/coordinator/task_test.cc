// Plays the worker by hand.
#include <grpcpp/channel.h>

#include <future>

#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "rpc/errors.h"
#include "rpc/training_set.h"
#include "tests/fixtures/served.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

namespace tasks = cluster::v1;

template <typename Request>
Request From(const std::string& worker, Request request = {}) {
  request.mutable_worker()->set_name(worker);
  request.mutable_worker()->set_algorithm_version(rpc::kAlgorithmVersion);
  return request;
}

class Tasks : public Served {
 protected:
  Tasks() { AddShapes(4); }

  // Ends the calls that a failed test may have left waiting.
  void TearDown() override { coordinator_.reset(); }

  void StartTraining(int trees) {
    training_ = std::async(std::launch::async,
                           [trees, caller = client()] { return caller.Train(Trees(trees)); });
  }

  tasks::Task Lease(const std::string& worker = "hand") const {
    tasks::LeaseTaskResponse response;
    while (!response.has_task()) {
      grpc::ClientContext context;
      Ok(rpc::FromGrpc(
          Stub().LeaseTask(&context, From<tasks::LeaseTaskRequest>(worker), &response)));
    }
    return response.task();
  }

  Status Finish(const tasks::Task& task, tasks::FinishTaskRequest request) const {
    *request.mutable_id() = task.id();
    grpc::ClientContext context;
    tasks::FinishTaskResponse response;
    return rpc::FromGrpc(Stub().FinishTask(&context, From("hand", request), &response));
  }

  bool IsWanted(const tasks::Task& task) const {
    auto request = From<tasks::RenewLeasesRequest>("hand");
    *request.add_tasks() = task.id();
    grpc::ClientContext context;
    tasks::RenewLeasesResponse response;
    Ok(rpc::FromGrpc(Stub().RenewLeases(&context, request, &response)));
    return response.unwanted().empty();
  }

  static tasks::FinishTaskRequest Result(const std::string& bytes) {
    tasks::FinishTaskRequest request;
    request.set_result(bytes);
    return request;
  }

  static tasks::FinishTaskRequest Failure() {
    tasks::FinishTaskRequest request;
    request.set_failure("out of luck");
    return request;
  }

  StatusOr<v1::Model> LetAWorkerFinish() {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 1});
    return training_.get();
  }

  std::future<StatusOr<v1::Model>> training_;

  tasks::TaskService::Stub Stub() const { return {coordinator_->ConnectInProcess()}; }
};

TEST_F(Tasks, CarryEachTreesOwnSubsetOfCandidates) {
  StartTraining(12);
  const tasks::Task codes = Lease();
  EXPECT_TRUE(codes.has_fit_codes());
  Ok(Finish(codes, Result(std::string(63, '\0'))));
  const tasks::GrowTrees first = Lease().grow_trees();
  const tasks::GrowTrees second = Lease().grow_trees();
  ASSERT_EQ(first.trees_size(), 10);
  ASSERT_EQ(second.trees_size(), 2);
  EXPECT_EQ(second.trees(1).number(), 11);
  EXPECT_EQ(first.trees(0).candidates_size(), 100);
  EXPECT_FALSE(std::ranges::equal(first.trees(0).candidates(), first.trees(1).candidates()));
}

TEST_F(Tasks, ThatFailOrComeBackMalformedLeaveNoTraceInTheModel) {
  StartTraining(12);
  const std::string expected = Ok(LetAWorkerFinish()).fingerprint();
  StartTraining(12);
  const tasks::Task task = Lease();
  EXPECT_TRUE(Fails(Finish(task, Result("junk")), Code::kInvalidArgument, "damaged"));
  Ok(Finish(Lease(), Failure()));
  EXPECT_EQ(Ok(LetAWorkerFinish()).fingerprint(), expected);
  EXPECT_TRUE(Finish(task, Result("late")).ok());
}

TEST_F(Tasks, ThatKeepFailingEndTheRunWithTheirCauseAndNoModel) {
  StartTraining(1);
  for (int i = 0; i < 3; ++i) Ok(Finish(Lease(), Failure()));
  EXPECT_TRUE(Fails(training_.get(), Code::kInternal, "out of luck"));
  EXPECT_TRUE(Fails(client().Classify(ShapePng("ring", 0)), Code::kFailedPrecondition, "no model"));
}

TEST_F(Tasks, UseTheImagesAsTheyWereWhenTheRunStarted) {
  StartTraining(5);
  const std::string expected = Ok(LetAWorkerFinish()).fingerprint();
  StartTraining(5);
  const tasks::Task task = Lease();
  Ok(client().AddImages({NewImage("ring/0", "", ShapePng("cross", 99))}));
  Ok(Finish(task, Failure()));
  EXPECT_EQ(Ok(LetAWorkerFinish()).fingerprint(), expected);
}

TEST_F(Tasks, OfAnOvertakenRunDoNotDisplaceTheModelChosenSince) {
  StartTraining(1);
  Ok(LetAWorkerFinish());
  StartTraining(2);
  const tasks::Task task = Lease();
  const v1::Model chosen = Ok(client().ImportModel(Ok(client().ExportModel()).content()));
  Ok(Finish(task, Failure()));
  EXPECT_FALSE(Ok(LetAWorkerFinish()).active());
  EXPECT_EQ(Ok(client().GetModel()).name(), chosen.name());
  StartTraining(2);
  EXPECT_TRUE(Ok(LetAWorkerFinish()).active());
}

TEST_F(Tasks, WithAStoredResultAreNotLentAgainAfterARestart) {
  StartTraining(12);
  Ok(Finish(Lease(), Result(std::string(63, '\0'))));
  Restart();
  EXPECT_EQ(training_.get().status().code(), Code::kUnavailable);
  const tasks::Task task = Lease();
  EXPECT_EQ(task.id().run(), 1);
  EXPECT_EQ(task.id().index(), 1);
}

TEST_F(Tasks, AreRefusedToAWorkerOfAnotherVersion) {
  auto request = From<tasks::LeaseTaskRequest>("old");
  request.mutable_worker()->set_algorithm_version(rpc::kAlgorithmVersion + 1);
  grpc::ClientContext context;
  tasks::LeaseTaskResponse response;
  EXPECT_TRUE(Fails(rpc::FromGrpc(Stub().LeaseTask(&context, request, &response)),
                    Code::kFailedPrecondition, "run the same release"));
}

TEST_F(Tasks, StayWithAWorkerThatRenewsThemAcrossARestart) {
  const v1::TrainingRun run = Ok(client().StartRun(Trees(12)));
  Ok(Finish(Lease(), Result(std::string(63, '\0'))));
  const tasks::Task held = Lease();
  Restart();
  EXPECT_TRUE(IsWanted(held));
  EXPECT_EQ(Lease("other").id().index(), 2);
  Ok(client().CancelRun(run.name()));
  EXPECT_FALSE(IsWanted(held));
}

TEST_F(Tasks, OfAnotherDatabasesRunOfTheSameNumberAreNotTaken) {
  Ok(client().StartRun(Trees(12)));
  const tasks::Task stale = Lease();
  options_.database = scratch_ / "other";
  Restart();
  AddShapes(3);
  Ok(client().StartRun(Trees(12)));
  EXPECT_FALSE(IsWanted(stale));
  Ok(Finish(stale, Result(std::string(63, '\0'))));
  EXPECT_EQ(Ok(client().GetRun("1")).completed_tasks(), 0);
}

TEST_F(Tasks, ThatAreSlowGoToAnIdleWorkerToo) {
  options_.lease_time = std::chrono::hours(1);
  Restart();
  StartTraining(30);
  Ok(Finish(Lease(), Result(std::string(63, '\0'))));
  const tasks::Task slow = Lease();
  EXPECT_EQ(Ok(LetAWorkerFinish()).tree_count(), 30);
  EXPECT_FALSE(IsWanted(slow));
}

TEST_F(Tasks, AreGivenBackByAWorkerThatStops) {
  options_.lease_time = std::chrono::hours(1);
  Restart();
  const std::string run = Ok(client().StartRun(Trees(10'000))).name();
  {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 2});
    Await([&] { return Ok(client().GetRun(run)).leased_tasks() == 2; });
    EXPECT_EQ(Ok(client().GetRun(run)).workers(0).threads(), 2);
  }
  const v1::TrainingRun left = Ok(client().GetRun(run));
  EXPECT_EQ(left.leased_tasks(), 0);
  EXPECT_EQ(left.workers_size(), 0);
}

TEST_F(Tasks, ThatOutliveWorkerAfterWorkerEndTheRun) {
  options_.lease_time = std::chrono::milliseconds(1);
  Restart();
  const std::string run = Ok(client().StartRun(Trees(1))).name();
  Await([&] {
    grpc::ClientContext context;
    tasks::LeaseTaskResponse response;
    Ok(rpc::FromGrpc(
        Stub().LeaseTask(&context, From<tasks::LeaseTaskRequest>("doomed"), &response)));
    return !response.has_task();
  });
  EXPECT_TRUE(Fails(client().AwaitRun(run), Code::kAborted, "out of memory"));
}

}  // namespace
}  // namespace bocage::test
