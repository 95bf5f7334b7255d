#include "engine/model_registry.h"

#include <malloc.h>

#include <algorithm>
#include <ctime>

#include "core/base/digest.h"
#include "core/base/reason.h"
#include "core/image/resize.h"
#include "core/learning/learner.h"
#include "core/learning/model_file.h"
#include "core/learning/object_detector.h"
#include "engine/collection.h"
#include "store/backbone_store.h"
#include "store/collection_store.h"

namespace bocage::engine {
namespace {

using storage::v1::CollectionRecord;
using store::ModelRecord;
using store::ModelStore;
using store::View;

StatusOr<std::vector<int>> Activations(const View& database, const std::string& collection) {
  ASSIGN_OR_RETURN(const CollectionRecord record, store::GetCollection(database, collection));
  return std::vector<int>(record.activations().begin(), record.activations().end());
}

StatusOr<int> LastActivation(const View& database, const std::string& collection) {
  ASSIGN_OR_RETURN(const std::vector<int> activations, Activations(database, collection));
  if (!activations.empty()) return activations.back();
  return Error(reason::kNoModel, "the collection '{}' has no model yet", collection);
}

StatusOr<ModelRecord> DescribeModel(const View& database, const std::string& collection,
                                    int number) {
  ASSIGN_OR_RETURN(std::optional<ModelRecord> model, ModelStore(database, collection).Find(number));
  if (!model)
    return Error(reason::kModelNotFound, "the collection '{}' has no model {}", collection, number);
  ASSIGN_OR_RETURN(const int active, LastActivation(database, collection));
  model->set_active(active == number);
  return *std::move(model);
}

StatusOr<NamedModel> LoadModel(const ModelStore& models, int number, std::string name) {
  ASSIGN_OR_RETURN(const std::string bytes, models.GetBytes(number));
  ASSIGN_OR_RETURN(Model model, Model::Parse(bytes));
  NamedModel loaded{std::move(name), std::move(model)};
  ASSIGN_OR_RETURN(const std::optional<store::ModelOrigin> origin, models.FindOrigin(number));
  if (!origin) return loaded;
  for (const auto& example : origin->input().examples())
    loaded.trained_on.insert(example.picture());
  return loaded;
}

}  // namespace

Picture NamedModel::Fit(const Picture& picture) const {
  const std::optional<int> side = model.forest().side();
  return side ? Resize(picture, *side, *side) : picture;
}

SerializedModel::SerializedModel(const Model& model, ModelRecord known)
    : bytes(model.Serialize()), description(std::move(known)) {
  description.set_fingerprint(Fingerprint(bytes));
  description.mutable_labels()->Assign(model.labels.begin(), model.labels.end());
  description.set_class_count(description.labels_size());
  if (const auto* forest = model.Find<Forest>()) description.set_tree_count(forest->tree_count());
  description.set_size_bytes(std::ssize(bytes));
}

Status ModelRegistry::SetActivations(const Lock& /*writes*/, const std::vector<int>& activations,
                                     bool is_choice, store::Batch batch) {
  ASSIGN_OR_RETURN(CollectionRecord record,
                   store::GetCollection(collection_.database(), collection_.name()));
  if (is_choice) record.set_overtaken_run(record.last_run());
  record.clear_activations();
  // Every query reads the record, so it must not grow with each activation.
  constexpr ptrdiff_t kMaxKept = 100;
  std::unique_copy(activations.end() - std::min(kMaxKept, std::ssize(activations)),
                   activations.end(), RepeatedFieldBackInserter(record.mutable_activations()));
  store::PutCollection(collection_.name(), record, batch);
  return collection_.database().Write(std::move(batch));
}

StatusOr<int> ModelRegistry::ActiveNumber() const {
  return LastActivation(collection_.database(), collection_.name());
}

StatusOr<std::shared_ptr<const NamedModel>> ModelRegistry::Active(const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock lock, LockUnless(loading_, cancelled));
  const View snapshot = collection_.database().Snapshot();
  ASSIGN_OR_RETURN(const int number, LastActivation(snapshot, collection_.name()));
  std::string name = store::ModelId{collection_.name(), number}.Name();
  if (loaded_ == nullptr || loaded_->name != name) {
    ASSIGN_OR_RETURN(NamedModel model,
                     LoadModel(ModelStore(snapshot, collection_.name()), number, std::move(name)));
    if (const std::string digest(model.model.backbone()); !digest.empty()) {
      ASSIGN_OR_RETURN(model.backbone, collection_.backbones().Load(digest));
    }
    loaded_ = std::make_shared<NamedModel>(std::move(model));
    is_loaded_ = true;
    // Otherwise the malloc arena of each thread that ever loaded a model keeps that much memory.
    malloc_trim(0);
  }
  return loaded_;
}

StatusOr<std::shared_ptr<const NamedModel>> ModelRegistry::ActiveClassifier(
    const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(auto active, Active(cancelled));
  if (active->model.Find<Forest>() != nullptr) return active;
  return Error(reason::kNoClassifier, "the model was trained on boxes, so it can only detect");
}

void ModelRegistry::Unload() {
  const std::lock_guard lock(loading_);
  loaded_.reset();
  is_loaded_ = false;
}

StatusOr<std::map<int, ModelRecord>> ModelRegistry::List() const {
  const View snapshot = collection_.database().Snapshot();
  ASSIGN_OR_RETURN(auto models, ModelStore(snapshot, collection_.name()).List());
  if (models.empty()) return models;
  ASSIGN_OR_RETURN(const int active, LastActivation(snapshot, collection_.name()));
  for (auto& [number, model] : models) model.set_active(number == active);
  return models;
}

StatusOr<ModelRecord> ModelRegistry::Describe(int number) const {
  return DescribeModel(collection_.database().Snapshot(), collection_.name(), number);
}

StatusOr<std::pair<ModelRecord, std::string>> ModelRegistry::Export(int number) const {
  const View snapshot = collection_.database().Snapshot();
  ASSIGN_OR_RETURN(ModelRecord description, DescribeModel(snapshot, collection_.name(), number));
  ASSIGN_OR_RETURN(std::string bytes, ModelStore(snapshot, collection_.name()).GetBytes(number));
  if (description.has_backbone()) {
    ASSIGN_OR_RETURN(
        const std::string backbone,
        store::GetBackbone(snapshot, collection_.name(), description.backbone().digest()));
    bytes = ModelFile{bytes, backbone}.Join();
  }
  return std::pair(std::move(description), std::move(bytes));
}

StatusOr<ModelRecord> ModelRegistry::Activate(int number, const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock writes, collection_.LockWrites(cancelled));
  RETURN_IF_ERROR(Describe(number).status());
  ASSIGN_OR_RETURN(std::vector<int> activations,
                   Activations(collection_.database(), collection_.name()));
  activations.push_back(number);
  RETURN_IF_ERROR(SetActivations(writes, activations, /*is_choice=*/true));
  return Describe(number);
}

StatusOr<ModelRecord> ModelRegistry::RollBack(const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock writes, collection_.LockWrites(cancelled));
  ASSIGN_OR_RETURN(std::vector<int> activations,
                   Activations(collection_.database(), collection_.name()));
  if (activations.size() < 2) {
    return Error(reason::kNoEarlierModel, "the collection '{}' has no earlier model to go back to",
                 collection_.name());
  }
  activations.pop_back();
  RETURN_IF_ERROR(SetActivations(writes, activations, /*is_choice=*/true));
  return Describe(activations.back());
}

StatusOr<ModelRecord> ModelRegistry::Import(const Model& model, std::string_view backbone,
                                            const Cancelled& cancelled) {
  if (model.backbone() != (backbone.empty() ? "" : Fingerprint(backbone)))
    return Error(Code::kInvalidArgument, "the model's backbone is damaged or missing");
  ModelRecord description;
  BackboneRegistry::Accepted accepted;
  if (!backbone.empty()) {
    ASSIGN_OR_RETURN(accepted, BackboneRegistry::Accept(backbone));
    *description.mutable_backbone() = accepted.record;
  }
  const auto* forest = model.Find<Forest>();
  description.mutable_options()->set_preset(forest == nullptr ? kDefaultPreset
                                                              : FindLearner(forest->tag())->preset);
  if (model.Find<ObjectDetector>() != nullptr) description.mutable_detector();
  SerializedModel serialized(model, description);
  ASSIGN_OR_RETURN(const Lock writes, collection_.LockWrites(cancelled));
  store::Batch batch;
  if (!backbone.empty()) collection_.backbones().Stage(writes, accepted.record, backbone, batch);
  ASSIGN_OR_RETURN(description, Publish(writes, std::move(serialized), std::nullopt, batch));
  RETURN_IF_ERROR(collection_.database().Write(std::move(batch)));
  return description;
}

Status ModelRegistry::Delete(int number, const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock writes, collection_.LockWrites(cancelled));
  ASSIGN_OR_RETURN(const ModelRecord model, Describe(number));
  if (model.active()) {
    return Error(Code::kFailedPrecondition,
                 "model {} is the active one; activate another before deleting it", number);
  }
  ASSIGN_OR_RETURN(std::vector<int> activations,
                   Activations(collection_.database(), collection_.name()));
  std::erase(activations, number);
  store::Batch batch;
  RETURN_IF_ERROR(ModelStore(collection_.database(), collection_.name()).Delete(number, batch));
  RETURN_IF_ERROR(SetActivations(writes, activations, /*is_choice=*/false, std::move(batch)));
  store::DeleteUnusedBackbones(collection_.database(), collection_.name()).IgnoreError();
  return OkStatus();
}

StatusOr<ModelRecord> ModelRegistry::Publish(const Lock& /*writes*/, SerializedModel model,
                                             const std::optional<store::ModelOrigin>& origin,
                                             store::Batch& batch) const {
  const std::string& name = collection_.name();
  ASSIGN_OR_RETURN(CollectionRecord record, store::GetCollection(collection_.database(), name));
  const int number = record.last_model() + 1;
  record.set_last_model(number);
  // A collection that has models has an active one.
  const bool active =
      record.activations().empty() || !origin || origin->run() > record.overtaken_run();
  if (active) {
    record.add_activations(number);
    record.set_overtaken_run(origin ? origin->run() : record.last_run());
  }
  store::PutCollection(name, record, batch);

  ModelRecord description = std::move(model.description);
  description.set_name(store::ModelId{name, number}.Name());
  description.set_create_time_seconds(std::time(nullptr));
  const ModelStore models(collection_.database(), name);
  models.Put(number, description, std::move(model.bytes), batch);
  if (origin) models.PutOrigin(number, *origin, batch);
  description.set_active(active);
  return description;
}

}  // namespace bocage::engine
