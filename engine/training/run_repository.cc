#include "engine/training/run_repository.h"

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "core/learning/learner.h"
#include "engine/training/estimate.h"
#include "engine/training/groups.h"
#include "engine/training/stored_vectors.h"
#include "monitoring/log.h"
#include "store/backbone_store.h"
#include "store/collection_store.h"

namespace bocage::engine {

using store::RunId;
using store::RunInput;
using store::RunRecord;

namespace {

StatusOr<RunInput> InputOf(Collection& collection, const TrainingRequest& request,
                           const Cancelled& cancelled) {
  const store::ImageStore images = collection.images();
  if (!request.base_model) {
    ASSIGN_OR_RETURN(RunInput input, FreezeInput(images, request));
    // The paper's forest holds nothing out.
    if (input.options().preset() != kDefaultPreset) return input;
    // A backbone that cannot be loaded fails the call, and not the run later.
    RETURN_IF_ERROR(collection.backbones().Current().status());
    ASSIGN_OR_RETURN(const auto record,
                     store::GetCollection(collection.database(), collection.name()));
    if (record.has_backbone()) *input.mutable_backbone() = record.backbone();
    RETURN_IF_ERROR(AssignGroups(collection, input, cancelled));
    return input;
  }
  const int number = *request.base_model;
  ASSIGN_OR_RETURN(const store::ModelRecord base, collection.models().Describe(number));
  ASSIGN_OR_RETURN(std::optional<store::ModelOrigin> origin,
                   store::ModelStore(collection.database(), collection.name()).FindOrigin(number));
  if (!origin) {
    return Error(Code::kFailedPrecondition,
                 "model {} was imported without its images, so it cannot be extended", number);
  }
  return ExtendInput(images, *std::move(origin), base.tree_count(), request);
}

StatusOr<SerializedModel> Assemble(const RunInput& input, const ModelPlan& plan,
                                   const TaskResults& results) {
  TrainingReport report;
  ASSIGN_OR_RETURN(const Model model, plan.Assemble(results, report));
  store::ModelRecord description = DescribeTraining(input, report);
  if (!model.backbone().empty()) *description.mutable_backbone() = input.backbone();
  return SerializedModel(model, std::move(description));
}

}  // namespace

StatusOr<std::optional<RunId>> RunRepository::FindSame(std::span<const RunId> unfinished,
                                                       const RunInput& input) const {
  const std::string bytes = input.SerializeAsString();
  for (const RunId& id : unfinished) {
    ASSIGN_OR_RETURN(const std::optional<RunInput> other, runs_.FindInput(id));
    if (other && other->SerializeAsString() == bytes) return id;
  }
  return std::nullopt;
}

StatusOr<RunId> RunRepository::Register(Collection& collection, const TrainingRequest& request,
                                        const Cancelled& cancelled) {
  const std::string& name = collection.name();
  // The lock keeps the pictures of the input from being deleted before the run is stored.
  ASSIGN_OR_RETURN(const Lock writes, collection.LockWrites(cancelled));
  ASSIGN_OR_RETURN(const RunInput input, InputOf(collection, request, cancelled));
  ASSIGN_OR_RETURN(const std::vector<RunId> unfinished, runs_.Unfinished(name));
  ASSIGN_OR_RETURN(const std::optional<RunId> same, FindSame(unfinished, input));
  ASSIGN_OR_RETURN(auto record, store::GetCollection(database_, name));
  RunId id = same.value_or(RunId{name, record.last_run() + 1});
  record.set_last_run(std::max(record.last_run(), id.number));
  // A run that is asked for again may activate its model after all, unless lowering overtaken_run
  // would allow that to a later unfinished run too.
  if (std::ranges::none_of(unfinished, [&](const RunId& other) {
        return other > id && other <= RunId{name, record.overtaken_run()};
      })) {
    record.set_overtaken_run(std::min(record.overtaken_run(), id.number - 1));
  }
  store::Batch batch;
  store::PutCollection(name, record, batch);
  if (!same) {
    RunRecord summary;
    summary.set_name(id.Name());
    summary.set_state(RunRecord::STATE_INTERRUPTED);  // Describe says if it is running.
    *summary.mutable_options() = input.options();
    summary.set_image_count(ImageCount(input));
    summary.set_create_time_seconds(std::time(nullptr));
    store::RunStore::Start(id, input, summary, batch);
    ASSIGN_OR_RETURN(TaskResults results, input.base_run() > 0
                                              ? runs_.GetResults({name, input.base_run()})
                                              : ResultsFromStoredVectors(collection, input));
    for (auto& [task, result] : results)
      store::RunStore::PutResult(id, task, std::move(result), batch);
  }
  RETURN_IF_ERROR(database_.Write(std::move(batch)));
  return id;
}

Status RunRepository::Publish(const RunId& id, const RunInput& input, const ModelPlan& plan,
                              const TaskResults& results, RunRecord summary) {
  Log(monitoring::Level::kInfo, "assembling a model", {{"run", summary.name()}});
  ASSIGN_OR_RETURN(SerializedModel model, Assemble(input, plan, results));
  // The database's copies of a large model can then take the memory that its parts had.
  malloc_trim(0);
  store::ModelOrigin origin;
  origin.set_run(id.number);
  *origin.mutable_input() = input;

  summary.set_state(RunRecord::STATE_SUCCEEDED);
  const std::shared_ptr<Collection> collection = collections_.Open(id.collection);
  ASSIGN_OR_RETURN(const Lock writes, collection->LockWrites());
  store::Batch batch;
  ASSIGN_OR_RETURN(
      *summary.mutable_model(),
      collection->models().Publish(writes, std::move(model), std::move(origin), batch));
  return Close(writes, id, summary, std::move(batch));
}

Status RunRepository::End(const RunId& id, const RunRecord& summary) {
  const std::shared_ptr<Collection> collection = collections_.Open(id.collection);
  ASSIGN_OR_RETURN(const Lock writes, collection->LockWrites());
  return Close(writes, id, summary, {});
}

Status RunRepository::Close(const Lock& /*writes*/, const RunId& id, const RunRecord& summary,
                            store::Batch batch) {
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
  // If this fails, the next addition deletes them.
  store::DeleteUnusedPictures(database_, id.collection).IgnoreError();
  store::DeleteUnusedBackbones(database_, id.collection).IgnoreError();
  return OkStatus();
}

}  // namespace bocage::engine
