// Leasing indexing tasks to workers, and taking their results.
#include <algorithm>
#include <utility>

#include "core/features/indexing_task.h"
#include "engine/indexing/indexer.h"
#include "monitoring/log.h"

namespace bocage::engine {
namespace {

constexpr size_t kMinImagesPerTask = 4;
constexpr size_t kMaxImagesPerTask = 32;

// Guided self-scheduling (Polychronopoulos and Kuck): tasks shrink as the queue does, so that the
// workers finish together.
size_t ImagesPerTask(size_t waiting, int threads) {
  return std::clamp(waiting / 2 / std::max(threads, 1), kMinImagesPerTask, kMaxImagesPerTask);
}

}  // namespace

Indexer::OpenTask* Indexer::FindTask(const TaskId& task) {
  const auto found = tasks_.find(task.name.number);
  return task.input_digest == epoch_ && found != tasks_.end() ? &found->second : nullptr;
}

TaskSource::Lending Indexer::Pick(const std::string& worker, const WorkerRegistry& workers,
                                  bool doubling) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::erase_if(barred_until_, [&](const auto& barred) { return barred.second <= now; });
  if (closed_ || queue_.size() == 0 || barred_until_.contains(worker)) return nullptr;
  std::optional<int> number =
      doubling ? board_.LeaseSlow(worker, now) : board_.LeaseFree(worker, workers.connected(), now);
  if (!number && !doubling) {
    auto images = TakeWaiting(ImagesPerTask(queue_.waiting(), workers.CountThreads()));
    if (!images) return nullptr;
    tasks_[board_.Add()] = {*std::move(images)};
    number = board_.LeaseFree(worker, workers.connected(), now);
  }
  if (!number) return nullptr;
  last_attended_ = now;
  return [this, picked = *number] { return Send(picked); };
}

std::optional<LeasedTask> Indexer::Send(int number) {
  std::unique_lock lock(mutex_);
  if (!tasks_.contains(number)) return std::nullopt;
  const IndexingQueue::Images images = tasks_[number].images;
  lock.unlock();
  StatusOr<IndexingStep> read =
      IndexingStep::Read(collections_.Open(images.collection), images.ids);
  lock.lock();
  if (!tasks_.contains(number)) return std::nullopt;
  // Whoever computes a task gets the same input.
  std::optional<IndexingStep>& step = tasks_[number].step;
  const Status cause = read.status();
  if (!step && read.ok()) step = *std::move(read);
  if (step && step->LacksFeatures()) {
    LeasedTask task;
    task.input = step->TaskInput();
    task.id.run.collection = images.collection;
    task.id.input_digest = epoch_;
    task.id.name = {kIndexingTaskKind, number};
    return task;
  }
  step ? HandToStoring(*std::move(step)) : Fail(images, cause);
  board_.Remove(number);
  tasks_.erase(number);
  return std::nullopt;
}

bool Indexer::Renew(const std::string& worker, const TaskId& task) {
  const std::lock_guard lock(mutex_);
  return FindTask(task) != nullptr && board_.Renew(task.name.number, worker, Clock::now());
}

Status Indexer::Finish(const std::string& worker, const TaskId& task,
                       StatusOr<std::string> result) {
  std::unique_lock lock(mutex_);
  const OpenTask* const open = FindTask(task);
  // Another worker may have been first.
  if (open == nullptr || !open->step) return OkStatus();
  IndexingStep step = *open->step;
  lock.unlock();
  const StatusOr<bool> is_whole = result.ok() ? step.TakeResult(*result) : result.status();
  if (!is_whole.ok()) {
    Log(monitoring::Level::kWarning, "a task failed",
        {{"collection", task.run.collection},
         {"task", task.name.ToString()},
         {"worker", worker},
         {"cause", is_whole.status()}});
  }

  lock.lock();
  const Clock::time_point now = Clock::now();
  // Or a worker that fails at once would take task after task from those that do not.
  if (!is_whole.ok()) barred_until_[worker] = now + scheduler_.lease_time();
  if (tasks_.erase(task.name.number) > 0) {
    board_.Complete(task.name.number, worker, now);
    last_attended_ = now;
    // Only this process may say that a picture is damaged.
    is_whole.value_or(false) ? HandToStoring(std::move(step))
                             : to_compute_.push_back(std::move(step));
    changed_.notify_all();
  }
  if (is_whole.ok() || !result.ok()) return OkStatus();
  return Error(Code::kInvalidArgument, "{}", MessageOf(is_whole.status()));
}

void Indexer::Dismiss(const std::string& worker) {
  const std::lock_guard lock(mutex_);
  board_.Dismiss(worker);
}

TaskCounts Indexer::CountTasks() {
  const std::lock_guard lock(mutex_);
  board_.Expire(Clock::now());
  const int leased = board_.CountLeased();
  const size_t uncut = (queue_.waiting() + kMaxImagesPerTask - 1) / kMaxImagesPerTask;
  return {static_cast<int>(uncut + tasks_.size()) - leased, leased};
}

}  // namespace bocage::engine
