#include "coordinator/training/trainer.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "coordinator/training/lease_board.h"
#include "coordinator/training/plan.h"
#include "coordinator/training/run_input.h"
#include "rpc/errors.h"
#include "rpc/names.h"
#include "store/collection_store.h"
#include "store/image_store.h"

namespace bocage::coordinator {
namespace {

using Clock = std::chrono::steady_clock;
using store::RunId;

constexpr int kMostFailures = 3;

std::string NameOf(const RunId& id) {
  return rpc::NumberedName(id.collection, rpc::kTrainingRuns, id.number);
}

Status ShuttingDown() { return Error(Code::kUnavailable, "the server is shutting down"); }

}  // namespace

struct Trainer::Run {
  Run(RunId run_id, RunInput run_input, TaskResults stored)
      : id(std::move(run_id)), input(std::move(run_input)), results(std::move(stored)) {}

  const RunId id;
  const RunInput input;
  const std::unique_ptr<const Plan> plan = Plan::For(input);
  TaskResults results;
  LeaseBoard board;
  int planned_tasks = 0;
};

Trainer::Trainer(store::Database& database, Catalog& catalog)
    : database_(database), catalog_(catalog) {}

Trainer::~Trainer() = default;

Status Trainer::ResumeAll() {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(auto unfinished, store_.Unfinished());
  for (auto& [id, input] : unfinished) RETURN_IF_ERROR(Resume(id, std::move(input)));
  return OkStatus();
}

StatusOr<v1::TrainingRun> Trainer::Start(const std::string& collection,
                                         const v1::CreateTrainingRunRequest& request) {
  const std::lock_guard lock(mutex_);
  RunInput input;
  ASSIGN_OR_RETURN(const RunId id, Register(collection, request, input));
  if (!runs_.contains(id)) RETURN_IF_ERROR(Resume(id, std::move(input)));
  ASSIGN_OR_RETURN(const auto unfinished, store_.Unfinished());
  for (const auto& [other, unused] : unfinished) {
    if (other.collection != collection || runs_.contains(other)) continue;
    RETURN_IF_ERROR(Abort(other, Error(Code::kAborted, "interrupted, and replaced by a new run")));
  }
  return Describe(id);
}

StatusOr<RunId> Trainer::Register(const std::string& collection,
                                  const v1::CreateTrainingRunRequest& request, RunInput& input) {
  // No picture that we freeze can be deleted before the run is stored.
  const auto exclusive = database_.Exclusive();
  ASSIGN_OR_RETURN(input, FreezeInput(store::ImageStore(database_, collection), request));
  ASSIGN_OR_RETURN(const auto unfinished, store_.Unfinished());
  ASSIGN_OR_RETURN(auto record, store::GetCollection(database_, collection));
  const auto same = std::ranges::find_if(unfinished, [&](const auto& run) {
    return run.first.collection == collection &&
           run.second.SerializeAsString() == input.SerializeAsString();
  });
  RunId id = same != unfinished.end() ? same->first : RunId{collection, record.last_run() + 1};
  record.set_last_run(std::max(record.last_run(), id.number));
  // To ask for a run again is to choose its model.
  record.set_overtaken_run(std::min(record.overtaken_run(), id.number - 1));
  store::Batch batch;
  store::PutCollection(collection, record, batch);
  store::RunStore::Start(id, input, batch);
  RETURN_IF_ERROR(database_.Write(batch));
  return id;
}

Status Trainer::Resume(const RunId& id, RunInput input) {
  ASSIGN_OR_RETURN(TaskResults results, store_.GetResults(id));
  spdlog::info("{}: training on {} images, with {} tasks done", NameOf(id), input.examples_size(),
               results.size());
  return Advance(*(runs_[id] = std::make_unique<Run>(id, std::move(input), std::move(results))));
}

StatusOr<v1::TrainingRun> Trainer::Watch(const RunId& id, int tasks_seen,
                                         std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] {
    return closed_ || !runs_.contains(id) || std::ssize(runs_.at(id)->results) != tasks_seen;
  });
  if (closed_) return ShuttingDown();
  return Describe(id);
}

StatusOr<std::optional<cluster::v1::Task>> Trainer::Lease(std::chrono::milliseconds patience,
                                                          const std::function<bool()>& has_left) {
  const Clock::time_point deadline = Clock::now() + patience;
  std::unique_lock lock(mutex_);
  do {
    if (closed_) return ShuttingDown();
    if (has_left()) break;
    for (const auto& [id, run] : runs_) {
      const std::optional<int> index = run->board.Lease(Clock::now());
      if (!index) continue;
      cluster::v1::Task task =
          *index == 0 ? run->plan->CodesTask() : run->plan->GrowingTask(*index, run->results);
      task.mutable_id()->set_collection(id.collection);
      task.mutable_id()->set_run(id.number);
      task.mutable_id()->set_index(*index);
      return task;
    }
  } while (changed_.wait_until(lock, deadline) == std::cv_status::no_timeout);
  return std::nullopt;
}

Status Trainer::Finish(const cluster::v1::FinishTaskRequest& request) {
  const RunId id{request.id().collection(), request.id().run()};
  const int task = request.id().index();
  const std::lock_guard lock(mutex_);
  const auto found = runs_.find(id);
  // Another worker was first.
  if (found == runs_.end() || !found->second->board.IsOpen(task)) return OkStatus();
  Run& run = *found->second;

  Status outcome = request.has_result() ? Accept(run, task, request.result())
                                        : Error(Code::kInternal, "{}", request.failure());
  if (outcome.ok()) return Advance(run);
  spdlog::warn("{}: task {} failed: {}", NameOf(id), task, MessageOf(outcome));
  changed_.notify_all();
  if (run.board.Fail(task) >= kMostFailures) {
    RETURN_IF_ERROR(Abort(id, Error(outcome.code(), "training failed: {}", MessageOf(outcome))));
  }
  return request.has_result() ? outcome : OkStatus();
}

Status Trainer::Accept(Run& run, int task, const std::string& result) {
  RETURN_IF_ERROR(run.plan->CheckResult(task, result));
  store::Batch batch;
  store::RunStore::PutResult(run.id, task, result, batch);
  RETURN_IF_ERROR(database_.Write(batch));
  run.results[task] = result;
  return OkStatus();
}

Status Trainer::Advance(Run& run) {
  changed_.notify_all();
  run.planned_tasks = run.plan->CountTasks(run.results);
  run.board.Release(run.results.contains(0) ? run.planned_tasks : 1);
  for (const auto& [task, result] : run.results) {
    if (run.board.IsOpen(task)) run.board.Complete(task);
  }
  if (!run.board.AllComplete()) return OkStatus();
  const RunId id = run.id;
  const Status published = Publish(run);
  return published.ok() ? OkStatus() : Abort(id, published);
}

Status Trainer::Publish(const Run& run) {
  const RunId id = run.id;
  ASSIGN_OR_RETURN(Plan::Outcome outcome, run.plan->Assemble(run.results));
  const Model model{.labels = {run.input.labels().begin(), run.input.labels().end()},
                    .forest = std::move(outcome.forest)};
  v1::Model description;
  if (outcome.estimate) *description.mutable_estimate() = *outcome.estimate;
  *description.mutable_options() = run.input.options();
  description.set_image_count(run.input.examples_size());

  ASSIGN_OR_RETURN(v1::TrainingRun summary, Describe(id));
  summary.set_state(v1::TrainingRun::STATE_SUCCEEDED);
  const auto exclusive = database_.Exclusive();
  store::Batch batch;
  ASSIGN_OR_RETURN(*summary.mutable_model(), catalog_.Publish(id.collection, model, id.number,
                                                              std::move(description), batch));
  return End(id, std::move(summary), batch);
}

Status Trainer::Abort(const RunId& id, const Status& cause) {
  v1::TrainingRun summary;
  summary.set_state(v1::TrainingRun::STATE_FAILED);
  *summary.mutable_error() = rpc::ToProto(cause);
  const auto exclusive = database_.Exclusive();
  store::Batch batch;
  if (Status ended = End(id, summary, batch); ended.ok()) return ended;
  // The disk may be full. Watchers must still hear of it, and the run can be resumed later.
  unrecorded_[id] = std::move(summary);
  runs_.erase(id);
  return cause;
}

Status Trainer::End(const RunId& id, v1::TrainingRun summary, store::Batch& batch) {
  summary.set_name(NameOf(id));
  RETURN_IF_ERROR(store_.End(id, summary, batch));
  RETURN_IF_ERROR(database_.Write(batch));
  spdlog::info("{}: {}", summary.name(),
               summary.has_model() ? "made " + summary.model().name() : summary.error().message());
  runs_.erase(id);
  // What this leaves, the next addition deletes.
  store::DeleteUnusedPictures(database_, id.collection).IgnoreError();
  return OkStatus();
}

StatusOr<v1::TrainingRun> Trainer::Describe(const RunId& id) const {
  if (const auto live = runs_.find(id); live != runs_.end()) {
    const Run& run = *live->second;
    v1::TrainingRun description;
    description.set_name(NameOf(id));
    description.set_state(v1::TrainingRun::STATE_RUNNING);
    description.set_completed_tasks(static_cast<int>(run.results.size()));
    description.set_leased_tasks(run.board.CountLeased(Clock::now()));
    description.set_total_tasks(run.planned_tasks);
    return description;
  }
  ASSIGN_OR_RETURN(std::optional<v1::TrainingRun> ended, store_.FindEnded(id));
  if (ended) return *std::move(ended);
  if (unrecorded_.contains(id)) return unrecorded_.at(id);
  return Error(Code::kNotFound, "there is no run {}", NameOf(id));
}

void Trainer::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace bocage::coordinator
