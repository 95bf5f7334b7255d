#include "store/dismissal_store.h"

#include <algorithm>

#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {

std::string PairKey(std::string_view digest, std::string_view other_digest) {
  const auto [lower, higher] = std::minmax(digest, other_digest);
  return std::string(lower).append(higher);
}

std::string PairKey(const DismissalRecord& pair) {
  return PairKey(pair.first().digest(), pair.second().digest());
}

std::string DismissalStore::KeyOf(const DismissalRecord& pair) const {
  return Key(Table::kDismissals, collection_, PairKey(pair));
}

StatusOr<bool> DismissalStore::Contains(const DismissalRecord& pair) const {
  return database_.HasAny(KeyOf(pair));
}

Status DismissalStore::ForEach(const std::function<Status(const DismissalRecord&)>& visit,
                               std::string_view from) const {
  const auto parse = [&](std::string_view /*key*/, std::string_view bytes) -> Status {
    ASSIGN_OR_RETURN(const auto pair, ParseRecord<DismissalRecord>(bytes));
    return visit(pair);
  };
  return database_.Scan(Key(Table::kDismissals, collection_), parse, from);
}

void DismissalStore::Put(const DismissalRecord& pair, Batch& batch) const {
  batch.Put(KeyOf(pair), pair.SerializeAsString());
}

void DismissalStore::Delete(const DismissalRecord& pair, Batch& batch) const {
  batch.Delete(KeyOf(pair));
}

}  // namespace bocage::store
