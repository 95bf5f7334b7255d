// The trainer's dealings with workers.
#include <utility>

#include "coordinator/training/live_run.h"
#include "coordinator/training/trainer.h"
#include "monitoring/log.h"

namespace bocage::coordinator {
namespace {

using monitoring::Level;

constexpr int kMostFailures = 3;
// Workers come and go, but a task that is the last word of this many is what kills them.
constexpr int kMostLostLeases = 10;
// How soon a waiting worker notices a lease that has run out, or a task that has become slow.
constexpr std::chrono::milliseconds kLookAgain(200);

}  // namespace

Trainer::Run Trainer::RunOf(const cluster::v1::TaskId& task) const {
  Run run = FindLive({task.collection(), task.run()});
  return run != nullptr && run->input_digest == task.input_digest() ? run : nullptr;
}

Trainer::Run Trainer::Expire() {
  const Clock::time_point now = Clock::now();
  workforce_.Expire(now);
  Run doomed;
  for (const Run& run : live_) {
    if (run->board.Expire(now) >= kMostLostLeases && !run->ending) doomed = run;
  }
  return doomed;
}

std::pair<Trainer::Run, int> Trainer::PickTask(const std::string& worker) {
  const Clock::time_point now = Clock::now();
  for (const bool doubling : {false, true}) {
    for (const Run& run : live_) {
      if (run->ending) continue;
      const std::optional<int> task =
          doubling ? run->board.LeaseSlow(worker, now)
                   : run->board.LeaseFree(worker, workforce_.connected(), now);
      if (!task) continue;
      Log(doubling ? Level::kInfo : Level::kDebug, doubling ? "doubled a slow task" : "lent a task",
          {{"run", NameOf(run->id)}, {"task", *task}, {"worker", worker}});
      return {run, *task};
    }
  }
  return {};
}

StatusOr<cluster::v1::LeaseTaskResponse> Trainer::Lease(const cluster::v1::WorkerInfo& worker,
                                                        std::chrono::milliseconds patience,
                                                        const Cancelled& cancelled) {
  const Clock::time_point deadline = Clock::now() + patience;
  cluster::v1::LeaseTaskResponse response;
  response.set_lease_milliseconds(static_cast<int>(lease_time_.count()));
  std::unique_lock lock(mutex_);
  for (; !closed_; task_opened_.wait_for(lock, kLookAgain)) {
    if (cancelled() || Clock::now() >= deadline ||
        !workforce_.Hear(worker, Clock::now() + lease_time_)) {
      return response;
    }
    if (const Run doomed = Expire()) {
      lock.unlock();
      Conclude(doomed, Error(Code::kAborted,
                             "{} workers vanished while they held one task; they may be running "
                             "out of memory",
                             kMostLostLeases));
      return response;
    }
    const auto [run, index] = PickTask(worker.name());
    if (run == nullptr) continue;
    // A result never changes or moves once it is in.
    const Plan::Groundwork groundwork = run->plan->GroundworkOf(run->results);
    lock.unlock();
    cluster::v1::Task& task = *response.mutable_task();
    task = index == 0 ? run->plan->CodesTask() : run->plan->GrowingTask(index, groundwork);
    task.mutable_id()->set_collection(run->id.collection);
    task.mutable_id()->set_run(run->id.number);
    task.mutable_id()->set_index(index);
    task.mutable_id()->set_input_digest(run->input_digest);
    return response;
  }
  return ShuttingDown();
}

cluster::v1::RenewLeasesResponse Trainer::Renew(const cluster::v1::RenewLeasesRequest& request) {
  cluster::v1::RenewLeasesResponse response;
  const std::lock_guard lock(mutex_);
  const bool connected = workforce_.Hear(request.worker(), Clock::now() + lease_time_);
  for (const cluster::v1::TaskId& task : request.tasks()) {
    const Run run = RunOf(task);
    if (!connected || run == nullptr || run->ending ||
        !run->board.Renew(task.index(), request.worker().name(), Clock::now())) {
      *response.add_unwanted() = task;
    }
  }
  return response;
}

void Trainer::Dismiss(const std::string& worker) {
  const std::lock_guard lock(mutex_);
  workforce_.Dismiss(worker, Clock::now());
  for (const Run& run : live_) run->board.Dismiss(worker);
  task_opened_.notify_all();
}

void Trainer::RecordFailure(const Run& run, int task, const std::string& worker,
                            const Status& cause) {
  Log(Level::kWarning, "a task failed",
      {{"run", NameOf(run->id)}, {"task", task}, {"worker", worker}, {"cause", MessageOf(cause)}});
  {
    const std::lock_guard lock(mutex_);
    task_opened_.notify_all();
    if (!run->board.IsOpen(task) || run->board.Fail(task, worker) < kMostFailures) return;
  }
  Conclude(run, Error(Code::kInternal, "training failed: {}", MessageOf(cause)));
}

Status Trainer::Finish(const cluster::v1::FinishTaskRequest& request) {
  const int task = request.id().index();
  const std::string& worker = request.worker().name();
  std::unique_lock lock(mutex_);
  const Run run = RunOf(request.id());
  // Another worker may have been first.
  const auto is_wanted = [&] { return run != nullptr && !run->ending && run->board.IsOpen(task); };
  if (!is_wanted()) return OkStatus();
  lock.unlock();

  if (!request.has_result()) {
    RecordFailure(run, task, worker, Error(Code::kInternal, "{:.500}", request.failure()));
    return OkStatus();
  }
  if (const Status checked = run->plan->CheckResult(task, request.result()); !checked.ok()) {
    RecordFailure(run, task, worker, checked);
    return Error(Code::kInvalidArgument, "{}", MessageOf(checked));
  }
  store::Batch batch;
  store::RunStore::PutResult(run->id, task, request.result(), batch);

  std::shared_lock storing(run->storing);
  lock.lock();
  if (!is_wanted()) return OkStatus();
  run->board.CompleteBy(task, worker, Clock::now());
  lock.unlock();
  Status stored = database_.WriteUnfollowed(batch);
  lock.lock();
  if (stored.ok()) {
    run->results[task] = request.result();
    ++run->completed_by[worker];
    const int ready = run->ready_tasks;
    run->Advance();
    advanced_.notify_all();
    if (run->ready_tasks > ready) task_opened_.notify_all();
    if (!run->HasEveryResult()) return OkStatus();
  }
  lock.unlock();
  storing.unlock();
  Conclude(run, stored);
  return stored;
}

}  // namespace bocage::coordinator
