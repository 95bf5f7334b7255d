#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "engine/indexing/indexing_queue.h"
#include "engine/indexing/indexing_step.h"
#include "engine/tasks/scheduler.h"

namespace bocage::engine {

// Gives stored images the features that they lack. Workers lease them a few at a time; whatever no
// worker takes, or one fails at, is computed on the pool. Only the features are stored: after a
// restart, the database says again which images lack some. Thread-safe.
class Indexer final : public TaskSource {
 public:
  using Job = IndexingQueue::Job;

  Indexer(CollectionRegistry& collections, Scheduler& scheduler);

  // A job goes on until it is done or cancelled, whether or not anyone waits for it.
  void Add(const Job& job, std::span<const std::string> ids);
  void AddInBackground(const std::string& collection, std::span<const std::string> ids);
  void Cancel(const Job& job);

  // Names each damaged image in only one answer.
  StatusOr<IndexingProgress> Poll(const Job& job);
  // Returns once searches find all of a job's images. Calls `report` at least once.
  Status Await(const Job& job, const std::function<void(const IndexingProgress&)>& report,
               const Cancelled& cancelled);

  bool IsIndexing(const std::string& collection);
  size_t CountQueuedImages();

  // Takes every task back from the workers, so that the calls in hand can end without them.
  void Close();

  // The workers' side is in indexer_tasks.cc.
  Lending Pick(const std::string& worker, const WorkerRegistry& workers, bool doubling) override;
  bool Renew(const std::string& worker, const TaskId& task) override;
  Status Finish(const std::string& worker, const TaskId& task,
                StatusOr<std::string> result) override;
  void Dismiss(const std::string& worker) override;
  TaskCounts CountTasks() override;

 private:
  using Clock = LeaseBoard::Clock;

  struct OpenTask {
    IndexingQueue::Images images;
    std::optional<IndexingStep> step;  // From when it is first sent.
  };

  std::optional<LeasedTask> Send(int number);
  void RunComputing(const std::stop_token& stop);
  void RunStoring(const std::stop_token& stop);
  void Store(const Lock& writes, std::list<IndexingStep>& steps);

  // These need mutex_.
  void Enqueue(const Job& job, std::span<const std::string> ids);
  OpenTask* FindTask(const TaskId& task);
  std::optional<IndexingQueue::Images> TakeWaiting(size_t limit);
  std::optional<IndexingQueue::Images> TakeUnattended(bool has_workers);
  void HandToStoring(IndexingStep step);
  void Fail(const IndexingQueue::Images& images, const Status& cause);

  CollectionRegistry& collections_;
  Scheduler& scheduler_;
  // In each task's id, so that a result meant for an earlier process is not taken.
  const std::string epoch_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  IndexingQueue queue_;
  LeaseBoard board_;
  std::map<int, OpenTask> tasks_;       // By their numbers on the board.
  std::list<IndexingStep> to_compute_;  // Those that a worker left unfinished.
  std::list<IndexingStep> to_store_;
  size_t unstored_images_ = 0;
  Clock::time_point last_attended_;  // When a worker last took or finished a task.
  std::map<std::string, Clock::time_point> barred_until_;  // The workers that have failed a task.
  bool closed_ = false;
  // They start with the first job.
  std::jthread storing_;
  std::jthread computing_;
};

}  // namespace bocage::engine
