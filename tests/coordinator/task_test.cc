// Plays the worker by hand.
#include <grpcpp/channel.h>

#include <future>

#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "core/learning/task.h"
#include "rpc/errors.h"
#include "tests/fixtures/served.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

namespace tasks = cluster::v1;

template <typename Request>
Request From(const std::string& worker, Request request = {}) {
  request.mutable_worker()->set_name(worker);
  request.mutable_worker()->set_algorithm_version(kAlgorithmVersion);
  return request;
}

class Tasks : public Served {
 protected:
  Tasks() { AddShapes(4); }

  // Ends the calls that a failed test may have left waiting.
  void TearDown() override { coordinator_.reset(); }

  void StartTraining(int trees) {
    training_ = std::async(std::launch::async,
                           [trees, caller = client()] { return caller.Train(PaperTrees(trees)); });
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

  Status Finish(const tasks::Task& task, tasks::FinishTaskRequest request,
                const std::string& worker = "hand") const {
    *request.mutable_id() = task.id();
    grpc::ClientContext context;
    tasks::FinishTaskResponse response;
    return rpc::FromGrpc(Stub().FinishTask(&context, From(worker, request), &response));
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

TEST_F(Tasks, WaitForTheResultsThatTheyNeedAndCarryThem) {
  StartTraining(12);
  const tasks::Task codes = Lease();
  EXPECT_EQ(codes.id().kind(), "paper.codes");
  tasks::Task early = codes;
  early.mutable_id()->set_kind("paper.trees");
  EXPECT_FALSE(IsWanted(early));
  Ok(Finish(codes, Result(std::string(63, '\0'))));
  EXPECT_THAT(Lease().needed_results(), ElementsAre(std::string(63, '\0')));
  EXPECT_TRUE(IsWanted(early));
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

TEST_F(Tasks, ThatFailOnOtherWorkersWaitForOneThatHasNotTriedThem) {
  StartTraining(1);
  const tasks::Task task = Lease();
  for (const char* worker : {"a", "b", "c"}) Ok(Finish(task, Failure(), worker));
  EXPECT_TRUE(IsWanted(task));
  Ok(Finish(task, Failure()));
  EXPECT_TRUE(Fails(training_.get(), Code::kInternal, "on the worker hand: out of luck"));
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
  EXPECT_EQ(task.id().kind(), "paper.trees");
}

TEST_F(Tasks, AreRefusedToAWorkerOfAnotherRelease) {
  auto newer = From<tasks::LeaseTaskRequest>("newer");
  newer.mutable_worker()->set_algorithm_version(kAlgorithmVersion + 1);
  // It has the same algorithms, in field 3, but expects another kind of Task.
  tasks::LeaseTaskRequest older;
  ASSERT_TRUE(older.mutable_worker()->ParseFromString("\x0a\x03old\x18\x01"));
  for (const tasks::LeaseTaskRequest& request : {newer, older}) {
    grpc::ClientContext context;
    tasks::LeaseTaskResponse response;
    EXPECT_TRUE(Fails(rpc::FromGrpc(Stub().LeaseTask(&context, request, &response)),
                      Code::kFailedPrecondition, "run the same release"));
  }
}

TEST_F(Tasks, StayWithAWorkerThatRenewsThemAcrossARestart) {
  const v1::TrainingRun run = Ok(client().StartRun(PaperTrees(12)));
  Ok(Finish(Lease(), Result(std::string(63, '\0'))));
  const tasks::Task held = Lease();
  Restart();
  EXPECT_TRUE(IsWanted(held));
  EXPECT_EQ(Lease("other").id().number(), 1);
  Ok(client().CancelRun(run.name()));
  EXPECT_FALSE(IsWanted(held));
}

TEST_F(Tasks, OfAnotherDatabasesRunOfTheSameNumberAreNotTaken) {
  Ok(client().StartRun(PaperTrees(12)));
  const tasks::Task stale = Lease();
  options_.database = scratch_ / "other";
  Restart();
  AddShapes(3);
  Ok(client().StartRun(PaperTrees(12)));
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
  const std::string run = Ok(client().StartRun(PaperTrees(10'000))).name();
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
  const std::string run = Ok(client().StartRun(PaperTrees(1))).name();
  Await([&] {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::milliseconds(500));
    tasks::LeaseTaskResponse response;
    Stub().LeaseTask(&context, From<tasks::LeaseTaskRequest>("doomed"), &response);
    return Ok(client().GetRun(run)).has_error();
  });
  EXPECT_TRUE(Fails(client().AwaitRun(run), Code::kAborted, "out of memory"));
}

}  // namespace
}  // namespace bocage::test
