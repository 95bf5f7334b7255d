#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/cancellation.h"
#include "engine/tasks/fair_share.h"
#include "engine/tasks/task_source.h"
#include "engine/tasks/worker_registry.h"

namespace bocage::engine {

inline Status ShuttingDown() { return Error(Code::kUnavailable, "the server is shutting down"); }

// What workers call. It knows who is connected, and shares their time evenly between training and
// indexing. Thread-safe.
class Scheduler {
 public:
  explicit Scheduler(std::chrono::milliseconds lease_time) : lease_time_(lease_time) {}

  // Call it once, before any worker comes.
  void SetSources(TaskSource& training, TaskSource& indexing);

  // Waits up to `timeout` for a task.
  StatusOr<std::optional<LeasedTask>> Lease(const WorkerInfo& worker,
                                            std::chrono::milliseconds timeout,
                                            const Cancelled& cancelled);
  // Returns whether each task is still wanted.
  std::vector<bool> Renew(const WorkerInfo& worker, const std::vector<TaskId>& tasks);
  Status Finish(const std::string& worker, const TaskId& task, StatusOr<std::string> result);
  void Dismiss(const std::string& worker);

  // Wakes the workers that wait for a task.
  void NotifyWorkers();

  std::vector<WorkerInfo> ConnectedWorkers();
  TaskCounts CountTasks();
  // How long a worker may be silent before its tasks go to others.
  std::chrono::milliseconds lease_time() const { return lease_time_; }

  // Ends every wait, now and from now on, with UNAVAILABLE.
  void Close();

 private:
  using Clock = LeaseBoard::Clock;

  TaskSource& SourceOf(const TaskId& task) const;
  TaskSource::Lending Pick(const std::string& worker);  // Needs mutex_.

  const std::chrono::milliseconds lease_time_;
  TaskSource* training_ = nullptr;
  TaskSource* indexing_ = nullptr;

  std::mutex mutex_;
  std::condition_variable task_opened_;
  WorkerRegistry workers_;
  FairShare share_;
  bool closed_ = false;
};

}  // namespace bocage::engine
