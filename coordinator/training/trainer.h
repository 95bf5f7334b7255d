#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "bocage/cluster/v1/tasks.pb.h"
#include "bocage/v1/training.pb.h"
#include "coordinator/catalog.h"
#include "store/database.h"
#include "store/run_store.h"

namespace bocage::coordinator {

// Takes training runs from their start to a published model. It computes no task itself: workers
// lease them. Safe to use from many threads.
class Trainer {
 public:
  Trainer(store::Database& database, Catalog& catalog);
  ~Trainer();

  // Goes on with every run that an earlier process left unfinished.
  Status ResumeAll();

  // Resumes an unfinished run that has the same input, or else starts one. Runs of the collection
  // that were interrupted and not resumed are given up.
  StatusOr<v1::TrainingRun> Start(const std::string& collection,
                                  const v1::CreateTrainingRunRequest& request);

  // A run's state, as soon as it has ended or completed other than `tasks_seen` tasks, and at the
  // latest after `patience`.
  StatusOr<v1::TrainingRun> Watch(const store::RunId& id, int tasks_seen,
                                  std::chrono::milliseconds patience);

  // Waits up to `patience` for a task, but lends none to a worker that `has_left`.
  StatusOr<std::optional<cluster::v1::Task>> Lease(std::chrono::milliseconds patience,
                                                   const std::function<bool()>& has_left);

  Status Finish(const cluster::v1::FinishTaskRequest& request);

  // Ends every wait, now and from now on, with UNAVAILABLE.
  void Close();

 private:
  struct Run;

  // These need mutex_.
  StatusOr<store::RunId> Register(const std::string& collection,
                                  const v1::CreateTrainingRunRequest& request,
                                  store::RunInput& input);
  Status Resume(const store::RunId& id, store::RunInput input);
  Status Accept(Run& run, int task, const std::string& result);
  Status Advance(Run& run);
  Status Publish(const Run& run);
  Status Abort(const store::RunId& id, const Status& cause);
  Status End(const store::RunId& id, v1::TrainingRun summary, store::Batch& batch);
  StatusOr<v1::TrainingRun> Describe(const store::RunId& id) const;

  store::Database& database_;
  store::RunStore store_{database_};
  Catalog& catalog_;

  // Taken before the database's Exclusive(), never after.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<store::RunId, std::unique_ptr<Run>> runs_;
  std::map<store::RunId, v1::TrainingRun> unrecorded_;  // Failures that could not be stored.
  bool closed_ = false;
};

}  // namespace bocage::coordinator
