// Pairs of files that are not to be reported as duplicates of each other. A pair goes by its files'
// digests, so it outlasts their being moved or added again, and ends when one is edited.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>
#include <string_view>
#include <vector>

#include "engine/collection.h"
#include "engine/image.h"
#include "store/dismissal_store.h"

namespace bocage::engine {

using store::DismissalRecord;

// All of a collection's dismissed pairs, in memory.
class Dismissals {
 public:
  static StatusOr<Dismissals> Load(const store::View& database, std::string_view collection);

  bool Contains(const Image& a, const Image& b) const;
  bool Contains(const ImageRecord& a, const ImageRecord& b) const;

 private:
  absl::flat_hash_set<std::string> keys_;
};

// These change all of the pairs or none. A file with no digest is the stored image of its id.
// Dismiss returns the pairs with their digests.
StatusOr<std::vector<DismissalRecord>> Dismiss(Collection& collection,
                                               std::vector<DismissalRecord> pairs,
                                               const Cancelled& cancelled);
Status UndoDismissals(Collection& collection, std::vector<DismissalRecord> pairs,
                      const Cancelled& cancelled);

}  // namespace bocage::engine
