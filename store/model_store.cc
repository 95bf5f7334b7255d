#include "store/model_store.h"

#include <utility>

#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {

StatusOr<std::optional<v1::Model>> ModelStore::Find(int number) const {
  return FindRecord<v1::Model>(database_, Key(Table::kModels, collection_, number));
}

StatusOr<std::map<int, v1::Model>> ModelStore::List() const {
  std::map<int, v1::Model> models;
  RETURN_IF_ERROR(database_.Scan(Key(Table::kModels, collection_),
                                 [&](std::string_view number, std::string_view bytes) -> Status {
                                   ASSIGN_OR_RETURN(models[ParseNumberInKey(number)],
                                                    ParseRecord<v1::Model>(bytes));
                                   return OkStatus();
                                 }));
  return models;
}

StatusOr<std::string> ModelStore::GetBytes(int number) const {
  return GetExisting(database_, Key(Table::kModelBytes, collection_, number), "a model");
}

void ModelStore::Put(int number, const v1::Model& description, std::string bytes,
                     Batch& batch) const {
  batch.Put(Key(Table::kModels, collection_, number), description.SerializeAsString());
  batch.Put(Key(Table::kModelBytes, collection_, number), std::move(bytes));
}

void ModelStore::Delete(int number, Batch& batch) const {
  batch.Delete(Key(Table::kModels, collection_, number));
  batch.Delete(Key(Table::kModelBytes, collection_, number));
}

}  // namespace bocage::store
