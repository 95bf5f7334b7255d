#include "coordinator/catalog.h"

#include <ctime>
#include <utility>

#include "core/base/digest.h"
#include "rpc/names.h"
#include "store/collection_store.h"
#include "store/model_store.h"

namespace bocage::coordinator {

using storage::v1::CollectionRecord;

StatusOr<std::shared_ptr<const NamedModel>> Catalog::Active(const std::string& collection) {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(const CollectionRecord record, store::GetCollection(database_, collection));
  if (record.activations().empty()) {
    return Error(Code::kFailedPrecondition,
                 "the collection '{}' has no model yet; make one with `bocage train DIR`",
                 collection);
  }
  const int number = *record.activations().rbegin();
  std::string name = rpc::NumberedName(collection, rpc::kModels, number);
  std::shared_ptr<const NamedModel>& loaded = loaded_[collection];
  if (loaded == nullptr || loaded->name != name) {
    ASSIGN_OR_RETURN(const std::string bytes,
                     store::ModelStore(database_, collection).GetBytes(number));
    ASSIGN_OR_RETURN(Model model, Model::Parse(bytes));
    loaded = std::make_shared<NamedModel>(NamedModel{std::move(name), std::move(model)});
  }
  return loaded;
}

StatusOr<v1::Model> Catalog::Publish(const std::string& collection, const Model& model,
                                     v1::Model description, store::Batch& batch) const {
  ASSIGN_OR_RETURN(CollectionRecord record, store::GetCollection(database_, collection));
  const int number = record.last_model() + 1;
  record.set_last_model(number);
  record.add_activations(number);
  store::PutCollection(collection, record, batch);

  std::string bytes = model.Serialize();
  description.set_name(rpc::NumberedName(collection, rpc::kModels, number));
  description.set_fingerprint(Fingerprint(bytes));
  description.mutable_labels()->Assign(model.labels.begin(), model.labels.end());
  description.set_tree_count(model.forest->tree_count());
  description.set_size_bytes(std::ssize(bytes));
  description.set_create_time_seconds(std::time(nullptr));
  store::ModelStore(database_, collection).Put(number, description, std::move(bytes), batch);
  return description;
}

}  // namespace bocage::coordinator
