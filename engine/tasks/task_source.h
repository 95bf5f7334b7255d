#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/learning/task.h"
#include "engine/tasks/worker_registry.h"
#include "store/run_store.h"

namespace bocage::engine {

// These two are as in the cluster's tasks.proto.
struct TaskId {
  store::RunId run;
  std::string input_digest;
  TaskName name;
};

struct LeasedTask {
  TaskId id;
  std::string input;
  std::vector<std::string> needed_results;
  std::string group;
};

struct TaskCounts {
  int pending = 0;
  int leased = 0;
};

// One kind of work that the Scheduler lends to workers. The scheduler calls all but Finish under
// its mutex, so those must be quick, and a source must hold no lock when it calls the scheduler.
class TaskSource {
 public:
  // Makes the message of a task that has been picked, with no lock held. It may find that there is
  // nothing to send after all.
  using Lending = std::function<std::optional<LeasedTask>()>;

  virtual ~TaskSource() = default;

  // Leases a task that nobody holds or, if `doubling`, one that another worker is slow over. Null
  // if there is none.
  virtual Lending Pick(const std::string& worker, const WorkerRegistry& workers, bool doubling) = 0;
  // Returns whether the task is still wanted.
  virtual bool Renew(const std::string& worker, const TaskId& task) = 0;
  // Takes a task's result, or the error that the worker met.
  virtual Status Finish(const std::string& worker, const TaskId& task,
                        StatusOr<std::string> result) = 0;
  // Frees all that a worker holds.
  virtual void Dismiss(const std::string& worker) = 0;
  virtual TaskCounts CountTasks() = 0;
};

}  // namespace bocage::engine
