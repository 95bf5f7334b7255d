#include "store/collection_store.h"

#include <array>

#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {

using storage::v1::CollectionRecord;

// A collection exists while it has a key in one of these.
constexpr std::array kTablesOfExistence = {Table::kImages, Table::kModels, Table::kBackbones};

StatusOr<CollectionRecord> GetCollection(const View& database, std::string_view collection) {
  ASSIGN_OR_RETURN(const std::optional<CollectionRecord> record,
                   FindRecord<CollectionRecord>(database, Key(Table::kCollections, collection)));
  return record.value_or(CollectionRecord());
}

void PutCollection(std::string_view collection, const CollectionRecord& record, Batch& batch) {
  batch.Put(Key(Table::kCollections, collection), record.SerializeAsString());
}

StatusOr<std::set<std::string>> CollectionNames(const View& database) {
  std::set<std::string> names;
  for (const Table table : kTablesOfExistence) {
    // Each scan stops at its first key, and the next starts past that key's collection.
    std::string from;
    for (bool found = true; std::exchange(found, false);) {
      const auto take = [&](std::string_view key, auto) {
        from = *names.emplace(key.substr(0, key.find('/'))).first + static_cast<char>('/' + 1);
        found = true;
        return EndScan();
      };
      RETURN_IF_ERROR(database.Scan(Key(table), take, from));
    }
  }
  return names;
}

StatusOr<bool> HasCollection(const View& database, std::string_view collection) {
  for (const Table table : kTablesOfExistence) {
    ASSIGN_OR_RETURN(const bool has_any, database.HasAny(Key(table, collection)));
    if (has_any) return true;
  }
  return false;
}

Status DeleteCollection(const View& database, std::string_view collection, Batch& batch) {
  ASSIGN_OR_RETURN(CollectionRecord record, GetCollection(database, collection));
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    batch.DeletePrefix(Key(static_cast<Table>(letter), collection));
  }
  record.clear_activations();
  record.clear_backbone();
  PutCollection(collection, record, batch);
  return OkStatus();
}

StatusOr<std::optional<std::string>> FindCosts(const View& database, std::string_view collection) {
  return database.Get(Key(Table::kCosts, collection));
}

void PutCosts(std::string_view collection, std::string bytes, Batch& batch) {
  batch.Put(Key(Table::kCosts, collection), std::move(bytes));
}

}  // namespace bocage::store
