#pragma once

#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "store/database.h"

namespace bocage::store {

// A collection that has no record yet reads as an empty one.
StatusOr<storage::v1::CollectionRecord> GetCollection(const Database& database,
                                                      std::string_view collection);

void PutCollection(std::string_view collection, const storage::v1::CollectionRecord& record,
                   Batch& batch);

}  // namespace bocage::store
