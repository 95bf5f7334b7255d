#include "coordinator/training/ledger.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "coordinator/training/run_input.h"
#include "monitoring/log.h"
#include "store/collection_store.h"

namespace bocage::coordinator {

using store::RunId;

std::string NameOf(const RunId& id) {
  return rpc::NumberedName(id.collection, rpc::kTrainingRuns, id.number);
}

StatusOr<RunInput> Ledger::InputOf(const std::string& collection,
                                   const v1::CreateTrainingRunRequest& request) const {
  const store::ImageStore images(database_, collection);
  if (request.base_model().empty()) return FreezeInput(images, request);
  ASSIGN_OR_RETURN(const rpc::Numbered id, catalog_.Resolve(request.base_model()));
  if (id.collection != collection) {
    return Error(Code::kInvalidArgument, "base_model must be of the collection '{}'", collection);
  }
  ASSIGN_OR_RETURN(const v1::Model base, catalog_.Describe(id));
  ASSIGN_OR_RETURN(std::optional<store::ModelOrigin> origin,
                   store::ModelStore(database_, collection).FindOrigin(id.number));
  if (!origin) {
    return Error(Code::kFailedPrecondition,
                 "model {} was imported without its images, so it cannot be extended", id.number);
  }
  return ExtendInput(images, *std::move(origin), base.tree_count(), request);
}

StatusOr<std::optional<RunId>> Ledger::FindSame(std::span<const RunId> unfinished,
                                                const RunInput& input) const {
  const std::string bytes = input.SerializeAsString();
  for (const RunId& id : unfinished) {
    ASSIGN_OR_RETURN(const std::optional<RunInput> other, runs_.FindInput(id));
    if (other && other->SerializeAsString() == bytes) return id;
  }
  return std::nullopt;
}

StatusOr<RunId> Ledger::Register(const std::string& collection,
                                 const v1::CreateTrainingRunRequest& request) {
  // No picture that we freeze can be deleted before the run is stored.
  const auto exclusive = database_.Exclusive(collection);
  ASSIGN_OR_RETURN(const RunInput input, InputOf(collection, request));
  ASSIGN_OR_RETURN(const std::vector<RunId> unfinished, runs_.Unfinished(collection));
  ASSIGN_OR_RETURN(const std::optional<RunId> same, FindSame(unfinished, input));
  ASSIGN_OR_RETURN(auto record, store::GetCollection(database_, collection));
  RunId id = same.value_or(RunId{collection, record.last_run() + 1});
  record.set_last_run(std::max(record.last_run(), id.number));
  // To ask for a run again is to choose its model, unless that would let a later run in as well.
  if (std::ranges::none_of(unfinished, [&](const RunId& other) {
        return other > id && other <= RunId{collection, record.overtaken_run()};
      })) {
    record.set_overtaken_run(std::min(record.overtaken_run(), id.number - 1));
  }
  store::Batch batch;
  store::PutCollection(collection, record, batch);
  if (!same) {
    v1::TrainingRun summary;
    summary.set_name(NameOf(id));
    summary.set_state(v1::TrainingRun::STATE_INTERRUPTED);  // Whenever it is not live.
    *summary.mutable_options() = input.options();
    summary.set_image_count(input.examples_size());
    summary.set_create_time_seconds(std::time(nullptr));
    store::RunStore::Start(id, input, summary, batch);
  }
  if (!same && input.base_run() > 0) {
    ASSIGN_OR_RETURN(TaskResults results, runs_.GetResults({collection, input.base_run()}));
    for (auto& [task, result] : results)
      store::RunStore::PutResult(id, task, std::move(result), batch);
  }
  RETURN_IF_ERROR(database_.Write(std::move(batch)));
  return id;
}

Status Ledger::Publish(const RunId& id, const Plan& plan, const TaskResults& results,
                       v1::TrainingRun summary) {
  Log(monitoring::Level::kInfo, "assembling a model", {{"run", summary.name()}});
  const RunInput& input = plan.input();
  ASSIGN_OR_RETURN(Plan::Outcome outcome, plan.Assemble(results));
  const Model model{.labels = {input.labels().begin(), input.labels().end()},
                    .forest = std::move(outcome.forest),
                    .detector = std::move(outcome.detector)};
  v1::Model description;
  if (model.detector != nullptr) *description.mutable_detector() = outcome.detector_summary;
  if (outcome.estimate) *description.mutable_estimate() = *outcome.estimate;
  *description.mutable_options() = input.options();
  description.set_image_count(input.examples_size());
  for (v1::LabelConflict& conflict : FindConflicts(input))
    *description.add_conflicts() = std::move(conflict);
  store::ModelOrigin origin;
  origin.set_run(id.number);
  *origin.mutable_input() = input;

  summary.set_state(v1::TrainingRun::STATE_SUCCEEDED);
  const auto exclusive = database_.Exclusive(id.collection);
  store::Batch batch;
  ASSIGN_OR_RETURN(
      *summary.mutable_model(),
      catalog_.Publish(id.collection, model, std::move(origin), std::move(description), batch));
  return Close(id, summary, std::move(batch));
}

Status Ledger::End(const RunId& id, const v1::TrainingRun& summary) {
  const auto exclusive = database_.Exclusive(id.collection);
  return Close(id, summary, {});
}

Status Ledger::Close(const RunId& id, const v1::TrainingRun& summary, store::Batch batch) {
  using monitoring::Level;
  store::RunStore::End(id, summary, batch);
  RETURN_IF_ERROR(database_.Write(std::move(batch)));
  if (summary.has_model()) {
    Log(Level::kInfo, "a run made its model",
        {{"run", summary.name()}, {"model", summary.model().name()}});
  } else {
    Log(Level::kWarning, "a run ended with no model",
        {{"run", summary.name()}, {"cause", summary.error().message()}});
  }
  // What this leaves, the next addition deletes.
  store::DeleteUnusedPictures(database_, id.collection).IgnoreError();
  return OkStatus();
}

}  // namespace bocage::coordinator
