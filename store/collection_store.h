#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "store/database.h"

namespace bocage::store {

// A collection that has no record yet reads as an empty one.
StatusOr<storage::v1::CollectionRecord> GetCollection(const Database& database,
                                                      std::string_view collection);

void PutCollection(std::string_view collection, const storage::v1::CollectionRecord& record,
                   Batch& batch);

// The substitution costs learned from the collection's labels, if any.
StatusOr<std::optional<std::string>> FindCosts(const Database& database,
                                               std::string_view collection);
void PutCosts(std::string_view collection, std::string bytes, Batch& batch);

}  // namespace bocage::store
