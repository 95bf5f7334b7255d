#include "coordinator/catalog.h"

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "core/base/digest.h"
#include "rpc/names.h"
#include "store/collection_store.h"

namespace bocage::coordinator {

namespace {

using storage::v1::CollectionRecord;
using store::ModelStore;
using store::View;

StatusOr<std::vector<int>> Activations(const View& database, const std::string& collection) {
  ASSIGN_OR_RETURN(const CollectionRecord record, store::GetCollection(database, collection));
  return std::vector<int>(record.activations().begin(), record.activations().end());
}

StatusOr<int> ActiveNumber(const View& database, const std::string& collection) {
  ASSIGN_OR_RETURN(const std::vector<int> activations, Activations(database, collection));
  if (!activations.empty()) return activations.back();
  return Error(Code::kFailedPrecondition,
               "the collection '{}' has no model yet; make one with `bocage train DIR`",
               collection);
}

StatusOr<v1::Model> DescribeModel(const View& database, const rpc::Numbered& id) {
  ASSIGN_OR_RETURN(std::optional<v1::Model> model,
                   ModelStore(database, id.collection).Find(id.number));
  if (!model) {
    return Error(Code::kNotFound, "the collection '{}' has no model {}; see `bocage models list`",
                 id.collection, id.number);
  }
  ASSIGN_OR_RETURN(const int active, ActiveNumber(database, id.collection));
  model->set_active(active == id.number);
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

Status Catalog::SetActivations(const std::string& collection, const std::vector<int>& activations,
                               bool is_choice, store::Batch batch) {
  ASSIGN_OR_RETURN(CollectionRecord record, store::GetCollection(database_, collection));
  if (is_choice) record.set_overtaken_run(record.last_run());
  record.clear_activations();
  // Or the record, which every query reads, would grow with each switch.
  constexpr ptrdiff_t kMostKept = 100;
  std::unique_copy(activations.end() - std::min(kMostKept, std::ssize(activations)),
                   activations.end(), RepeatedFieldBackInserter(record.mutable_activations()));
  store::PutCollection(collection, record, batch);
  return database_.Write(std::move(batch));
}

StatusOr<rpc::Numbered> Catalog::Resolve(const std::string& name) const {
  const StatusOr<std::string> collection = rpc::ParseCollectionName(name);
  if (!collection.ok()) return rpc::ParseNumberedName(name, rpc::kModels);
  ASSIGN_OR_RETURN(const int number, ActiveNumber(database_, *collection));
  return rpc::Numbered{*collection, number};
}

StatusOr<std::shared_ptr<const NamedModel>> Catalog::Active(const std::string& collection) {
  std::unique_lock finding(mutex_);
  // A name that has no model gets no slot.
  if (!slots_.contains(collection)) RETURN_IF_ERROR(ActiveNumber(database_, collection).status());
  Slot& slot = slots_[collection];
  finding.unlock();

  const std::lock_guard loading(slot.loading);
  const View snapshot = database_.Snapshot();
  ASSIGN_OR_RETURN(const int number, ActiveNumber(snapshot, collection));
  std::string name = rpc::NumberedName(collection, rpc::kModels, number);
  if (slot.loaded == nullptr || slot.loaded->name != name) {
    ASSIGN_OR_RETURN(NamedModel model,
                     LoadModel(ModelStore(snapshot, collection), number, std::move(name)));
    slot.loaded = std::make_shared<NamedModel>(std::move(model));
    // Any thread may load, and each would keep the room that a model once took in its own arena.
    malloc_trim(0);
  }
  return slot.loaded;
}

StatusOr<std::map<int, v1::Model>> Catalog::List(const std::string& collection) const {
  const View snapshot = database_.Snapshot();
  ASSIGN_OR_RETURN(auto models, ModelStore(snapshot, collection).List());
  if (models.empty()) return models;
  ASSIGN_OR_RETURN(const int active, ActiveNumber(snapshot, collection));
  for (auto& [number, model] : models) model.set_active(number == active);
  return models;
}

StatusOr<v1::Model> Catalog::Describe(const rpc::Numbered& id) const {
  return DescribeModel(database_.Snapshot(), id);
}

StatusOr<v1::ExportModelResponse> Catalog::Export(const rpc::Numbered& id) const {
  const View snapshot = database_.Snapshot();
  v1::ExportModelResponse exported;
  ASSIGN_OR_RETURN(*exported.mutable_model(), DescribeModel(snapshot, id));
  ASSIGN_OR_RETURN(*exported.mutable_content(),
                   ModelStore(snapshot, id.collection).GetBytes(id.number));
  return exported;
}

StatusOr<v1::Model> Catalog::Activate(const rpc::Numbered& id) {
  const auto exclusive = database_.Exclusive(id.collection);
  RETURN_IF_ERROR(Describe(id).status());
  ASSIGN_OR_RETURN(std::vector<int> activations, Activations(database_, id.collection));
  activations.push_back(id.number);
  RETURN_IF_ERROR(SetActivations(id.collection, activations, /*is_choice=*/true));
  return Describe(id);
}

StatusOr<v1::Model> Catalog::RollBack(const std::string& collection) {
  const auto exclusive = database_.Exclusive(collection);
  ASSIGN_OR_RETURN(std::vector<int> activations, Activations(database_, collection));
  if (activations.size() < 2) {
    return Error(Code::kFailedPrecondition,
                 "the collection '{}' has no earlier model to go back to; see `bocage models list`",
                 collection);
  }
  activations.pop_back();
  RETURN_IF_ERROR(SetActivations(collection, activations, /*is_choice=*/true));
  return Describe({collection, activations.back()});
}

StatusOr<v1::Model> Catalog::Import(const std::string& collection, std::string_view bytes) {
  const StatusOr<Model> model = Model::Parse(bytes);
  if (!model.ok()) return Error(Code::kInvalidArgument, "{}", MessageOf(model.status()));
  if (!std::ranges::all_of(model->labels, rpc::IsText)) {
    return Error(Code::kInvalidArgument, "the model's labels are not UTF-8");
  }
  v1::Model description;
  description.mutable_options()->set_preset(model->forest->kind() == Forest::Kind::kAnchored
                                                ? v1::PRESET_ANCHORED
                                                : v1::PRESET_JEDYNAK_FLEURET);
  if (model->detector != nullptr) description.mutable_detector();
  const auto exclusive = database_.Exclusive(collection);
  store::Batch batch;
  ASSIGN_OR_RETURN(description, Publish(collection, *model, std::nullopt, description, batch));
  RETURN_IF_ERROR(database_.Write(std::move(batch)));
  return description;
}

Status Catalog::Delete(const rpc::Numbered& id) {
  const auto exclusive = database_.Exclusive(id.collection);
  ASSIGN_OR_RETURN(const v1::Model model, Describe(id));
  if (model.active()) {
    return Error(Code::kFailedPrecondition,
                 "model {} is the active one; activate another before deleting it", id.number);
  }
  ASSIGN_OR_RETURN(std::vector<int> activations, Activations(database_, id.collection));
  std::erase(activations, id.number);
  store::Batch batch;
  RETURN_IF_ERROR(ModelStore(database_, id.collection).Delete(id.number, batch));
  return SetActivations(id.collection, activations, /*is_choice=*/false, std::move(batch));
}

StatusOr<v1::Model> Catalog::Publish(const std::string& collection, const Model& model,
                                     const std::optional<store::ModelOrigin>& origin,
                                     v1::Model description, store::Batch& batch) const {
  ASSIGN_OR_RETURN(CollectionRecord record, store::GetCollection(database_, collection));
  const int number = record.last_model() + 1;
  record.set_last_model(number);
  // A collection that has models has an active one.
  const bool active =
      record.activations().empty() || !origin || origin->run() > record.overtaken_run();
  if (active) {
    record.add_activations(number);
    record.set_overtaken_run(origin ? origin->run() : record.last_run());
  }
  store::PutCollection(collection, record, batch);

  std::string bytes = model.Serialize();
  description.set_name(rpc::NumberedName(collection, rpc::kModels, number));
  description.set_fingerprint(Fingerprint(bytes));
  description.mutable_labels()->Assign(model.labels.begin(), model.labels.end());
  description.set_class_count(description.labels_size());
  description.set_tree_count(model.forest->tree_count());
  description.set_size_bytes(std::ssize(bytes));
  description.set_create_time_seconds(std::time(nullptr));
  const ModelStore models(database_, collection);
  models.Put(number, description, std::move(bytes), batch);
  if (origin) models.PutOrigin(number, *origin, batch);
  description.set_active(active);
  return description;
}

}  // namespace bocage::coordinator
