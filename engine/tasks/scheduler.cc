#include "engine/tasks/scheduler.h"

#include <array>
#include <utility>

#include "core/features/indexing_task.h"

namespace bocage::engine {

void Scheduler::SetSources(TaskSource& training, TaskSource& indexing) {
  training_ = &training;
  indexing_ = &indexing;
}

TaskSource& Scheduler::SourceOf(const TaskId& task) const {
  return task.name.kind == kIndexingTaskKind ? *indexing_ : *training_;
}

TaskSource::Lending Scheduler::Pick(const std::string& worker) {
  const Clock::time_point now = Clock::now();
  workers_.Expire(now);
  const int lead = training_->CountTasks().leased - indexing_->CountTasks().leased;
  std::array sources = {training_, indexing_};
  if (!share_.IsTurnOfFirst(lead, now)) std::swap(sources[0], sources[1]);
  for (const bool doubling : {false, true}) {
    for (TaskSource* source : sources) {
      TaskSource::Lending lending = source->Pick(worker, workers_, doubling);
      if (lending == nullptr) continue;
      share_.Record(lead + (source == training_ ? 1 : -1), !doubling && source == sources[0], now);
      return lending;
    }
  }
  share_.Record(lead, /*turn_was_taken=*/false, now);
  return nullptr;
}

StatusOr<std::optional<LeasedTask>> Scheduler::Lease(const WorkerInfo& worker,
                                                     std::chrono::milliseconds timeout,
                                                     const Cancelled& cancelled) {
  // How soon a waiting worker notices a lease that has run out, or a task that has become slow.
  constexpr std::chrono::milliseconds kPollInterval(200);
  const Clock::time_point deadline = Clock::now() + timeout;
  std::unique_lock lock(mutex_);
  while (!closed_) {
    if (cancelled() || Clock::now() >= deadline ||
        !workers_.Heartbeat(worker, Clock::now() + lease_time_)) {
      return std::nullopt;
    }
    const TaskSource::Lending lending = Pick(worker.name);
    if (lending == nullptr) {
      task_opened_.wait_for(lock, kPollInterval);
      continue;
    }
    lock.unlock();
    if (std::optional<LeasedTask> task = lending()) return task;
    lock.lock();
  }
  return ShuttingDown();
}

std::vector<bool> Scheduler::Renew(const WorkerInfo& worker, const std::vector<TaskId>& tasks) {
  std::vector<bool> wanted;
  wanted.reserve(tasks.size());
  const std::lock_guard lock(mutex_);
  const bool connected = workers_.Heartbeat(worker, Clock::now() + lease_time_);
  for (const TaskId& task : tasks)
    wanted.push_back(connected && SourceOf(task).Renew(worker.name, task));
  return wanted;
}

Status Scheduler::Finish(const std::string& worker, const TaskId& task,
                         StatusOr<std::string> result) {
  return SourceOf(task).Finish(worker, task, std::move(result));
}

void Scheduler::Dismiss(const std::string& worker) {
  const std::lock_guard lock(mutex_);
  workers_.Remove(worker, Clock::now());
  training_->Dismiss(worker);
  indexing_->Dismiss(worker);
  task_opened_.notify_all();
}

void Scheduler::NotifyWorkers() {
  const std::lock_guard lock(mutex_);
  task_opened_.notify_all();
}

std::vector<WorkerInfo> Scheduler::ConnectedWorkers() {
  const std::lock_guard lock(mutex_);
  workers_.Expire(Clock::now());
  return workers_.List();
}

TaskCounts Scheduler::CountTasks() {
  const TaskCounts training = training_->CountTasks();
  const TaskCounts indexing = indexing_->CountTasks();
  return {training.pending + indexing.pending, training.leased + indexing.leased};
}

void Scheduler::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  task_opened_.notify_all();
}

}  // namespace bocage::engine
