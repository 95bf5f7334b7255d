// Starting, watching and ending runs. trainer_tasks.cc has the workers' side.
#include "engine/training/trainer.h"

#include <algorithm>
#include <utility>

#include "core/base/reason.h"
#include "engine/training/live_run.h"
#include "monitoring/log.h"

namespace bocage::engine {
namespace {

using store::RunId;
using store::RunInput;
using store::RunRecord;

void SetError(const Status& cause, RunRecord& run) {
  run.mutable_error()->set_code(cause.raw_code());
  run.mutable_error()->set_message(MessageOf(cause));
  run.mutable_error()->set_reason(ReasonOf(cause));
}

RunRecord Ended(RunRecord summary, const Status& cause) {
  summary.set_state(absl::IsCancelled(cause) ? RunRecord::STATE_CANCELLED
                                             : RunRecord::STATE_FAILED);
  SetError(cause, summary);
  return summary;
}

Status CancelledRun() { return Error(Code::kCancelled, "the run was cancelled"); }

}  // namespace

Trainer::Run Trainer::FindLive(const RunId& id) const {
  const auto found = std::ranges::find(live_, id, &LiveRun::id);
  return found == live_.end() ? nullptr : *found;
}

StatusOr<Trainer::Run> Trainer::Read(const RunId& id) const {
  const store::View snapshot = database_.Snapshot();
  const store::RunStore runs(snapshot);
  ASSIGN_OR_RETURN(std::optional<RunInput> input, runs.FindInput(id));
  ASSIGN_OR_RETURN(std::optional<RunRecord> summary, runs.FindSummary(id));
  if (!input || !summary) return nullptr;
  ASSIGN_OR_RETURN(TaskResults results, runs.GetResults(id));
  return std::make_shared<LiveRun>(id, *std::move(input), *std::move(summary), std::move(results),
                                   scheduler_.lease_time());
}

Status Trainer::ResumeAll() {
  ASSIGN_OR_RETURN(const std::vector<RunId> unfinished, store_.Unfinished());
  for (const RunId& id : unfinished) {
    const std::shared_ptr<Collection> collection = collections_.Open(id.collection);
    ASSIGN_OR_RETURN(const Lock runs, collection->LockRuns(NeverCancelled));
    RETURN_IF_ERROR(Resume(id));
  }
  return OkStatus();
}

Status Trainer::Resume(const RunId& id) {
  if (const std::lock_guard lock(mutex_); FindLive(id) != nullptr) return OkStatus();
  ASSIGN_OR_RETURN(const Run run, Read(id));
  if (run == nullptr) return OkStatus();
  if (!CanBuildOn(run->input.algorithm_version())) {
    return Stop(id, Error(Code::kAborted, "another release of Bocage began the run; train again"));
  }
  Log(monitoring::Level::kInfo, "training",
      {{"run", id.Name()},
       {"images", run->input.examples_size()},
       {"tasks_done", run->summary.completed_tasks()}});
  const bool complete = run->HasEveryResult();
  {
    const std::lock_guard lock(mutex_);
    live_.push_back(run);
    interruptions_.erase(id);
  }
  scheduler_.NotifyWorkers();
  if (complete) Conclude(run, OkStatus());
  return OkStatus();
}

StatusOr<RunRecord> Trainer::Start(Collection& collection, const TrainingRequest& request,
                                   const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock runs, collection.LockRuns(cancelled));
  ASSIGN_OR_RETURN(const RunId id, repository_.Register(collection, request, cancelled));
  RETURN_IF_ERROR(Resume(id));
  ASSIGN_OR_RETURN(const std::vector<RunId> unfinished, store_.Unfinished(collection.name()));
  for (const RunId& other : unfinished) {
    if (other == id) continue;
    if (const std::lock_guard lock(mutex_); FindLive(other) != nullptr) continue;
    RETURN_IF_ERROR(Stop(other, Error(Code::kCancelled, "interrupted, and replaced by a new run")));
  }
  return Describe(id);
}

StatusOr<RunRecord> Trainer::Describe(const RunId& id) {
  const std::vector<WorkerInfo> workers = scheduler_.ConnectedWorkers();
  Status interruption;
  {
    const std::lock_guard lock(mutex_);
    if (const Run live = FindLive(id)) {
      Expire();
      RunRecord run = live->summary;
      run.set_state(RunRecord::STATE_RUNNING);
      run.set_leased_tasks(live->board.CountLeased());
      std::map<std::string, int> held_by = live->board.CountByWorker();
      for (const auto& [name, threads, remote] : workers) {
        RunRecord::Worker& worker = *run.add_workers();
        worker.set_name(name);
        worker.set_threads(threads);
        worker.set_leased_tasks(held_by[name]);
        worker.set_completed_tasks(live->completed_by[name]);
      }
      return run;
    }
    if (interruptions_.contains(id)) interruption = interruptions_[id];
  }
  ASSIGN_OR_RETURN(const Run unfinished, Read(id));
  if (unfinished != nullptr) {
    RunRecord run = unfinished->summary;
    if (!interruption.ok()) SetError(interruption, run);
    return run;
  }
  ASSIGN_OR_RETURN(std::optional<RunRecord> ended, store_.FindSummary(id));
  if (ended) return *std::move(ended);
  return Error(reason::kRunNotFound, "the collection '{}' has no run {}", id.collection, id.number);
}

StatusOr<RunRecord> Trainer::Watch(const RunId& id, int tasks_seen,
                                   std::chrono::milliseconds timeout) {
  {
    std::unique_lock lock(mutex_);
    advanced_.wait_for(lock, timeout, [&] {
      const Run run = FindLive(id);
      return closed_ || run == nullptr || run->summary.completed_tasks() != tasks_seen;
    });
    if (closed_) return ShuttingDown();
  }
  return Describe(id);
}

StatusOr<RunRecord> Trainer::Cancel(const RunId& id, const Cancelled& cancelled) {
  const std::shared_ptr<Collection> collection = collections_.Open(id.collection);
  ASSIGN_OR_RETURN(const Lock runs, collection->LockRuns(cancelled));
  RETURN_IF_ERROR(Stop(id, CancelledRun(), cancelled));
  ASSIGN_OR_RETURN(RunRecord run, Describe(id));
  if (run.state() == RunRecord::STATE_CANCELLED) return run;
  return Error(Code::kFailedPrecondition, "run {} has {} already", id.number,
               run.has_model() ? "succeeded" : "failed");
}

Status Trainer::CancelAll(Collection& collection, const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock runs, collection.LockRuns(cancelled));
  ASSIGN_OR_RETURN(const std::vector<RunId> unfinished, store_.Unfinished(collection.name()));
  for (const RunId& id : unfinished) RETURN_IF_ERROR(Stop(id, CancelledRun(), cancelled));
  return OkStatus();
}

Status Trainer::Stop(const RunId& id, const Status& cause, const Cancelled& cancelled) {
  std::unique_lock lock(mutex_);
  if (const Run live = FindLive(id)) {
    lock.unlock();
    Conclude(live, cause);
    lock.lock();
    while (!advanced_.wait_for(lock, kCancellationPeriod, [&] { return !FindLive(id); })) {
      if (cancelled()) return CancelledError();
    }
  }
  lock.unlock();
  ASSIGN_OR_RETURN(const Run interrupted, Read(id));
  return interrupted == nullptr ? OkStatus()
                                : repository_.End(id, Ended(interrupted->summary, cause));
}

void Trainer::Conclude(const Run& run, Status cause) {
  if (const std::lock_guard lock(mutex_); std::exchange(run->ending, true)) return;
  const std::lock_guard no_more_results(run->storing);
  if (cause.ok()) {
    cause = Guarded([&] {
      return repository_.Publish(run->id, run->input, run->plan, run->results, run->summary);
    });
  }
  // A run that met a full disk keeps its results, to be resumed once there is room.
  const bool interrupted =
      !cause.ok() && (absl::IsResourceExhausted(cause) ||
                      !repository_.End(run->id, Ended(run->summary, cause)).ok());
  if (interrupted) {
    Log(monitoring::Level::kError, "a run was interrupted",
        {{"run", run->id.Name()}, {"cause", cause}});
  }
  const std::lock_guard lock(mutex_);
  if (interrupted) interruptions_[run->id] = cause;
  std::erase(live_, run);
  advanced_.notify_all();
}

int Trainer::CountRuns() {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(live_.size());
}

void Trainer::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  advanced_.notify_all();
}

}  // namespace bocage::engine
