#include "store/model_store.h"

#include <utility>

#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {

StatusOr<std::optional<v1::Model>> ModelStore::Find(int number) const {
  return FindRecord<v1::Model>(database_, Key(Table::kModels, collection_, number));
}

StatusOr<std::string> ModelStore::GetBytes(int number) const {
  return GetExisting(database_, Key(Table::kModelBytes, collection_, number), "a model");
}

void ModelStore::Put(int number, const v1::Model& description, std::string bytes,
                     Batch& batch) const {
  batch.Put(Key(Table::kModels, collection_, number), description.SerializeAsString());
  batch.Put(Key(Table::kModelBytes, collection_, number), std::move(bytes));
}

}  // namespace bocage::store
