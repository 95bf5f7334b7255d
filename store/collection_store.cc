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

}  // namespace bocage::store
