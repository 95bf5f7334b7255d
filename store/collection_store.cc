#include "store/collection_store.h"

#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {

using storage::v1::CollectionRecord;

StatusOr<CollectionRecord> GetCollection(const Database& database, std::string_view collection) {
  ASSIGN_OR_RETURN(const std::optional<CollectionRecord> record,
                   FindRecord<CollectionRecord>(database, Key(Table::kCollections, collection)));
  return record.value_or(CollectionRecord());
}

void PutCollection(std::string_view collection, const CollectionRecord& record, Batch& batch) {
  batch.Put(Key(Table::kCollections, collection), record.SerializeAsString());
}

StatusOr<std::optional<std::string>> FindCosts(const Database& database,
                                               std::string_view collection) {
  return database.Get(Key(Table::kCosts, collection));
}

void PutCosts(std::string_view collection, std::string bytes, Batch& batch) {
  batch.Put(Key(Table::kCosts, collection), std::move(bytes));
}

}  // namespace bocage::store
