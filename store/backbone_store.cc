#include "store/backbone_store.h"

#include <set>
#include <utility>

#include "store/collection_store.h"
#include "store/keys.h"
#include "store/model_store.h"
#include "store/records.h"
#include "store/run_store.h"

namespace bocage::store {

StatusOr<bool> HasBackbone(const View& database, std::string_view collection,
                           std::string_view digest) {
  ASSIGN_OR_RETURN(const auto mark, database.Get(Key(Table::kBackbones, collection, digest)));
  return mark.has_value();
}

StatusOr<std::string> GetBackbone(const View& database, std::string_view collection,
                                  std::string_view digest) {
  return GetExisting(database, Key(Table::kBackboneBytes, collection, digest), "a backbone");
}

void PutBackbone(std::string_view collection, std::string_view digest, std::string package,
                 Batch& batch) {
  // Listing the packages themselves would read them.
  batch.Put(Key(Table::kBackbones, collection, digest), "");
  batch.Put(Key(Table::kBackboneBytes, collection, digest), std::move(package));
}

Status DeleteUnusedBackbones(Database& database, const std::string& collection) {
  std::set<std::string> unused;
  RETURN_IF_ERROR(database.Scan(Key(Table::kBackbones, collection), [&](auto digest, auto) {
    unused.emplace(digest);
    return OkStatus();
  }));
  if (unused.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const auto record, GetCollection(database, collection));
  unused.erase(record.backbone().digest());
  ASSIGN_OR_RETURN(const auto models, ModelStore(database, collection).List());
  for (const auto& [number, model] : models) unused.erase(model.backbone().digest());
  const RunStore runs(database);
  ASSIGN_OR_RETURN(const std::vector<RunId> unfinished, runs.Unfinished(collection));
  for (const RunId& run : unfinished) {
    ASSIGN_OR_RETURN(const std::optional<RunInput> input, runs.FindInput(run));
    if (input) unused.erase(input->backbone().digest());
  }
  if (unused.empty()) return OkStatus();
  Batch batch;
  for (const std::string& digest : unused) {
    batch.Delete(Key(Table::kBackbones, collection, digest));
    batch.Delete(Key(Table::kBackboneBytes, collection, digest));
  }
  return database.Write(std::move(batch));
}

}  // namespace bocage::store
