#include "coordinator/catalog.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "core/base/digest.h"
#include "rpc/names.h"
#include "store/collection_store.h"
#include "store/model_store.h"

namespace bocage::coordinator {

using storage::v1::CollectionRecord;
using store::ModelStore;

StatusOr<std::vector<int>> Catalog::Activations(const std::string& collection) const {
  ASSIGN_OR_RETURN(const CollectionRecord record, store::GetCollection(database_, collection));
  return std::vector<int>(record.activations().begin(), record.activations().end());
}

Status Catalog::SetActivations(const std::string& collection, const std::vector<int>& activations,
                               store::Batch batch) {
  ASSIGN_OR_RETURN(CollectionRecord record, store::GetCollection(database_, collection));
  if (activations.back() != *record.activations().rbegin())
    record.set_overtaken_run(record.last_run());
  record.clear_activations();
  std::unique_copy(activations.begin(), activations.end(),
                   RepeatedFieldBackInserter(record.mutable_activations()));
  store::PutCollection(collection, record, batch);
  return database_.Write(batch);
}

StatusOr<rpc::Numbered> Catalog::ActiveId(const std::string& collection) const {
  ASSIGN_OR_RETURN(const std::vector<int> activations, Activations(collection));
  if (!activations.empty()) return rpc::Numbered{collection, activations.back()};
  return Error(Code::kFailedPrecondition,
               "the collection '{}' has no model yet; make one with `bocage train DIR`",
               collection);
}

StatusOr<std::shared_ptr<const NamedModel>> Catalog::Active(const std::string& collection) {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(const rpc::Numbered id, ActiveId(collection));
  std::string name = rpc::NumberedName(collection, rpc::kModels, id.number);
  std::shared_ptr<const NamedModel>& loaded = loaded_[collection];
  if (loaded == nullptr || loaded->name != name) {
    ASSIGN_OR_RETURN(const std::string bytes,
                     ModelStore(database_, collection).GetBytes(id.number));
    ASSIGN_OR_RETURN(Model model, Model::Parse(bytes));
    loaded = std::make_shared<NamedModel>(NamedModel{std::move(name), std::move(model)});
  }
  return loaded;
}

StatusOr<std::map<int, v1::Model>> Catalog::List(const std::string& collection) const {
  ASSIGN_OR_RETURN(auto models, ModelStore(database_, collection).List());
  ASSIGN_OR_RETURN(const std::vector<int> activations, Activations(collection));
  for (auto& [number, model] : models) model.set_active(number == activations.back());
  return models;
}

StatusOr<v1::Model> Catalog::Describe(const rpc::Numbered& id) const {
  ASSIGN_OR_RETURN(std::optional<v1::Model> model,
                   ModelStore(database_, id.collection).Find(id.number));
  if (!model) {
    return Error(Code::kNotFound, "the collection '{}' has no model {}; see `bocage models list`",
                 id.collection, id.number);
  }
  ASSIGN_OR_RETURN(const rpc::Numbered active, ActiveId(id.collection));
  model->set_active(active.number == id.number);
  return *std::move(model);
}

StatusOr<v1::ExportModelResponse> Catalog::Export(const rpc::Numbered& id) const {
  const auto exclusive = database_.Exclusive();
  v1::ExportModelResponse exported;
  ASSIGN_OR_RETURN(*exported.mutable_model(), Describe(id));
  ASSIGN_OR_RETURN(*exported.mutable_content(),
                   ModelStore(database_, id.collection).GetBytes(id.number));
  return exported;
}

StatusOr<v1::Model> Catalog::Activate(const rpc::Numbered& id) {
  const auto exclusive = database_.Exclusive();
  RETURN_IF_ERROR(Describe(id).status());
  ASSIGN_OR_RETURN(std::vector<int> activations, Activations(id.collection));
  activations.push_back(id.number);
  RETURN_IF_ERROR(SetActivations(id.collection, activations));
  return Describe(id);
}

StatusOr<v1::Model> Catalog::RollBack(const std::string& collection) {
  const auto exclusive = database_.Exclusive();
  ASSIGN_OR_RETURN(std::vector<int> activations, Activations(collection));
  if (activations.size() < 2) {
    return Error(Code::kFailedPrecondition,
                 "the collection '{}' has no earlier model to go back to; see `bocage models list`",
                 collection);
  }
  activations.pop_back();
  RETURN_IF_ERROR(SetActivations(collection, activations));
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
  const auto exclusive = database_.Exclusive();
  store::Batch batch;
  ASSIGN_OR_RETURN(description, Publish(collection, *model, std::nullopt, description, batch));
  RETURN_IF_ERROR(database_.Write(batch));
  return description;
}

Status Catalog::Delete(const rpc::Numbered& id) {
  const std::lock_guard lock(mutex_);
  const auto exclusive = database_.Exclusive();
  ASSIGN_OR_RETURN(const v1::Model model, Describe(id));
  if (model.active()) {
    return Error(Code::kFailedPrecondition,
                 "model {} is the active one; activate another before deleting it", id.number);
  }
  ASSIGN_OR_RETURN(std::vector<int> activations, Activations(id.collection));
  std::erase(activations, id.number);
  store::Batch batch;
  ModelStore(database_, id.collection).Delete(id.number, batch);
  return SetActivations(id.collection, activations, std::move(batch));
}

StatusOr<v1::Model> Catalog::Publish(const std::string& collection, const Model& model,
                                     std::optional<int> run, v1::Model description,
                                     store::Batch& batch) const {
  ASSIGN_OR_RETURN(CollectionRecord record, store::GetCollection(database_, collection));
  const int number = record.last_model() + 1;
  record.set_last_model(number);
  const bool active = !run || *run > record.overtaken_run();
  if (active) {
    record.add_activations(number);
    record.set_overtaken_run(run.value_or(record.last_run()));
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
  ModelStore(database_, collection).Put(number, description, std::move(bytes), batch);
  description.set_active(active);
  return description;
}

}  // namespace bocage::coordinator
