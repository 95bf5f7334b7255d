#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/cancellation.h"
#include "engine/tasks/scheduler.h"
#include "engine/training/run_repository.h"

namespace bocage::engine {

struct LiveRun;

// Takes training runs from their start to a published model. It computes no task itself: workers
// lease them, the oldest run's first. Safe to use from many threads. Nothing slow is done under its
// mutex, so that one worker never waits for another's result to be checked or stored.
class Trainer final : public TaskSource {
 public:
  Trainer(store::Database& database, CollectionRegistry& collections, Scheduler& scheduler)
      : database_(database),
        collections_(collections),
        repository_(database, collections),
        scheduler_(scheduler) {}

  // Goes on with every run that an earlier process left unfinished.
  Status ResumeAll();

  // Resumes an unfinished run that has the same input, or else starts one. Runs of the collection
  // that were interrupted and not resumed are given up.
  StatusOr<store::RunRecord> Start(Collection& collection, const TrainingRequest& request,
                                   const Cancelled& cancelled);

  StatusOr<store::RunRecord> Describe(const store::RunId& id);

  // A run's state, as soon as it has ended or completed other than `tasks_seen` tasks, and at the
  // latest after `timeout`.
  StatusOr<store::RunRecord> Watch(const store::RunId& id, int tasks_seen,
                                   std::chrono::milliseconds timeout);

  StatusOr<store::RunRecord> Cancel(const store::RunId& id, const Cancelled& cancelled);
  Status CancelAll(Collection& collection, const Cancelled& cancelled);

  // The workers' side is in trainer_tasks.cc.
  Lending Pick(const std::string& worker, const WorkerRegistry& workers, bool doubling) override;
  bool Renew(const std::string& worker, const TaskId& task) override;
  Status Finish(const std::string& worker, const TaskId& id, StatusOr<std::string> result) override;
  void Dismiss(const std::string& worker) override;
  TaskCounts CountTasks() override;

  int CountRuns();

  // Ends every wait, now and from now on, with UNAVAILABLE.
  void Close();

 private:
  using Clock = LeaseBoard::Clock;
  using Run = std::shared_ptr<LiveRun>;

  // Null if the run has ended.
  StatusOr<Run> Read(const store::RunId& id) const;
  // These two need the collection's LockRuns().
  Status Resume(const store::RunId& id);
  Status Stop(const store::RunId& id, const Status& cause,
              const Cancelled& cancelled = NeverCancelled);
  // Publishes the model if `cause` is no error. Only the first call for a run does anything.
  void Conclude(const Run& run, Status cause);
  void RecordFailure(const Run& run, const TaskName& task, const std::string& worker,
                     const Status& cause);

  // These need mutex_.
  Run FindLive(const store::RunId& id) const;
  Run RunOf(const TaskId& task) const;
  // Returns a run whose task has lost too many leases, if there is one.
  Run Expire();

  store::Database& database_;
  CollectionRegistry& collections_;
  const store::RunStore store_{database_};
  RunRepository repository_;
  Scheduler& scheduler_;

  std::mutex mutex_;
  std::condition_variable advanced_;  // For those who watch.
  std::vector<Run> live_;
  // Why runs stopped that are left to be resumed, as on a full disk.
  std::map<store::RunId, Status> interruptions_;
  bool closed_ = false;
};

}  // namespace bocage::engine
