// Leasing tasks to workers, and taking their results.
#include <utility>

#include "engine/training/live_run.h"
#include "engine/training/trainer.h"
#include "monitoring/log.h"

namespace bocage::engine {
namespace {

using monitoring::Level;

constexpr int kMaxFailures = 3;
// A run fails once this many workers have died while running one of its tasks.
constexpr int kMaxLostLeases = 10;

}  // namespace

Trainer::Run Trainer::RunOf(const TaskId& task) const {
  Run run = FindLive(task.run);
  return run != nullptr && run->input_digest == task.input_digest ? run : nullptr;
}

Trainer::Run Trainer::Expire() {
  const Clock::time_point now = Clock::now();
  Run failing;
  for (const Run& run : live_) {
    if (run->board.Expire(now) >= kMaxLostLeases && !run->ending) failing = run;
  }
  return failing;
}

TaskSource::Lending Trainer::Pick(const std::string& worker, const WorkerRegistry& workers,
                                  bool doubling) {
  const std::lock_guard lock(mutex_);
  if (const Run failing = Expire()) {
    return [this, failing] {
      Conclude(failing, Error(Code::kAborted,
                              "{} workers vanished while they held one task; they may be running "
                              "out of memory",
                              kMaxLostLeases));
      return std::nullopt;
    };
  }
  const Clock::time_point now = Clock::now();
  for (const Run& run : live_) {
    if (run->ending) continue;
    const std::optional<int> number = doubling
                                          ? run->board.LeaseSlow(worker, now)
                                          : run->board.LeaseFree(worker, workers.connected(), now);
    if (!number) continue;
    const Task& task = run->tasks[*number];
    Log(doubling ? Level::kInfo : Level::kDebug, doubling ? "doubled a slow task" : "lent a task",
        {{"run", run->id.Name()}, {"task", task.name.ToString()}, {"worker", worker}});
    std::vector<std::string_view> needed;
    needed.reserve(task.needs.size());
    for (const TaskName& need : task.needs) needed.emplace_back(run->results.at(need));
    return [run, &task, needed] {
      return LeasedTask{.id = {run->id, run->input_digest, task.name},
                        .input = run->plan.Input(task),
                        .needed_results = {needed.begin(), needed.end()},
                        .group = run->plan.GroupOf(task)};
    };
  }
  return nullptr;
}

bool Trainer::Renew(const std::string& worker, const TaskId& task) {
  const std::lock_guard lock(mutex_);
  const Run run = RunOf(task);
  const std::optional<int> number = run == nullptr ? std::nullopt : run->FindOpen(task.name);
  return number && run->board.Renew(*number, worker, Clock::now());
}

void Trainer::Dismiss(const std::string& worker) {
  const std::lock_guard lock(mutex_);
  for (const Run& run : live_) run->board.Dismiss(worker);
}

TaskCounts Trainer::CountTasks() {
  const std::lock_guard lock(mutex_);
  Expire();
  TaskCounts counts;
  for (const Run& run : live_) {
    const int leased = run->board.CountLeased();
    counts.leased += leased;
    counts.pending += run->summary.total_tasks() - run->summary.completed_tasks() - leased;
  }
  return counts;
}

void Trainer::RecordFailure(const Run& run, const TaskName& task, const std::string& worker,
                            const Status& cause) {
  Log(Level::kWarning, "a task failed",
      {{"run", run->id.Name()}, {"task", task.ToString()}, {"worker", worker}, {"cause", cause}});
  LeaseBoard::Names connected;
  for (const WorkerInfo& each : scheduler_.ConnectedWorkers()) connected.insert(each.name);
  std::unique_lock lock(mutex_);
  const std::optional<int> number = run->FindOpen(task);
  // Workers that lack something, such as a backbone's runtime, fail before a sound one is free.
  const bool is_hopeless = number && run->board.Fail(*number, worker) >= kMaxFailures &&
                           run->board.HasFailedOnAll(*number, connected);
  lock.unlock();
  if (!is_hopeless) return scheduler_.NotifyWorkers();
  Conclude(run, Error(Code::kInternal, "training failed on the worker {}: {}", worker,
                      MessageOf(cause)));
}

Status Trainer::Finish(const std::string& worker, const TaskId& id, StatusOr<std::string> result) {
  std::unique_lock lock(mutex_);
  const Run run = RunOf(id);
  // Another worker may have been first.
  const std::optional<int> number = run == nullptr ? std::nullopt : run->FindOpen(id.name);
  if (!number) return OkStatus();
  const Task& task = run->tasks[*number];
  lock.unlock();

  if (!result.ok()) {
    RecordFailure(run, task.name, worker, result.status());
    return OkStatus();
  }
  if (const Status checked = run->plan.Check(task, *result); !checked.ok()) {
    RecordFailure(run, task.name, worker, checked);
    return Error(Code::kInvalidArgument, "{}", MessageOf(checked));
  }
  store::Batch batch;
  store::RunStore::PutResult(run->id, task.name, *result, batch);

  std::shared_lock storing(run->storing);
  lock.lock();
  if (!run->FindOpen(task.name)) return OkStatus();
  run->board.Complete(*number, worker, Clock::now());
  lock.unlock();
  Status stored = database_.WriteUnreplicated(batch);
  lock.lock();
  bool has_new_tasks = false;
  if (stored.ok()) {
    ++run->completed_by[worker];
    has_new_tasks = run->Advance(task, *std::move(result));
    advanced_.notify_all();
  }
  const bool ends = !stored.ok() || run->HasEveryResult();
  lock.unlock();
  storing.unlock();
  if (has_new_tasks) scheduler_.NotifyWorkers();
  if (ends) Conclude(run, stored);
  return stored;
}

}  // namespace bocage::engine
