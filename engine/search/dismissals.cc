#include "engine/search/dismissals.h"

#include <utility>

#include "core/base/reason.h"

namespace bocage::engine {
namespace {

Status FillInDigests(const store::ImageStore& images, DismissalRecord& pair) {
  for (DismissalRecord::File* file : {pair.mutable_first(), pair.mutable_second()}) {
    if (!file->digest().empty()) continue;
    ASSIGN_OR_RETURN(const ImageRecord record, images.Get(file->id()));
    file->set_digest(record.file_digest());
  }
  return OkStatus();
}

}  // namespace

StatusOr<Dismissals> Dismissals::Load(const store::View& database, std::string_view collection) {
  Dismissals loaded;
  RETURN_IF_ERROR(
      store::DismissalStore(database, collection).ForEach([&](const DismissalRecord& pair) {
        loaded.keys_.insert(store::PairKey(pair));
        return OkStatus();
      }));
  return loaded;
}

bool Dismissals::Contains(const Image& a, const Image& b) const {
  return keys_.contains(store::PairKey({a.file_digest.data(), a.file_digest.size()},
                                       {b.file_digest.data(), b.file_digest.size()}));
}

bool Dismissals::Contains(const ImageRecord& a, const ImageRecord& b) const {
  return keys_.contains(store::PairKey(a.file_digest(), b.file_digest()));
}

StatusOr<std::vector<DismissalRecord>> Dismiss(Collection& collection,
                                               std::vector<DismissalRecord> pairs,
                                               const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
  RETURN_IF_ERROR(collection.CheckExists());
  const store::DismissalStore dismissals(collection.database(), collection.name());
  store::Batch batch;
  for (DismissalRecord& pair : pairs) {
    RETURN_IF_ERROR(FillInDigests(collection.images(), pair));
    if (pair.first().id() == pair.second().id() && pair.first().digest() == pair.second().digest())
      return Error(Code::kInvalidArgument, "a pair needs two images, not '{}' twice",
                   pair.first().id());
    dismissals.Put(pair, batch);
  }
  RETURN_IF_ERROR(collection.database().Write(std::move(batch)));
  return pairs;
}

Status UndoDismissals(Collection& collection, std::vector<DismissalRecord> pairs,
                      const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
  const store::DismissalStore dismissals(collection.database(), collection.name());
  store::Batch batch;
  for (DismissalRecord& pair : pairs) {
    RETURN_IF_ERROR(FillInDigests(collection.images(), pair));
    ASSIGN_OR_RETURN(const bool is_dismissed, dismissals.Contains(pair));
    if (!is_dismissed) {
      return Error(reason::kDismissalNotFound, "the pair of '{}' and '{}' has not been dismissed",
                   pair.first().id(), pair.second().id());
    }
    dismissals.Delete(pair, batch);
  }
  return collection.database().Write(std::move(batch));
}

}  // namespace bocage::engine
