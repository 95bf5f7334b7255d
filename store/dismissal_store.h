#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "store/database.h"

namespace bocage::store {

using storage::v1::DismissalRecord;

// Names a pair of files by their digests, in whichever order they are given.
std::string PairKey(std::string_view digest, std::string_view other_digest);
std::string PairKey(const DismissalRecord& pair);

// The pairs of files that a collection's users have said are no duplicates.
class DismissalStore {
 public:
  DismissalStore(const View& database, std::string_view collection)
      : database_(database), collection_(collection) {}

  StatusOr<bool> Contains(const DismissalRecord& pair) const;
  // In order of PairKey, from `from`. May be ended with EndScan().
  Status ForEach(const std::function<Status(const DismissalRecord&)>& visit,
                 std::string_view from = {}) const;

  void Put(const DismissalRecord& pair, Batch& batch) const;
  void Delete(const DismissalRecord& pair, Batch& batch) const;

 private:
  std::string KeyOf(const DismissalRecord& pair) const;

  const View& database_;
  std::string collection_;
};

}  // namespace bocage::store
