#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "store/database.h"

namespace bocage::store {

// A collection that has no record yet reads as an empty one.
StatusOr<storage::v1::CollectionRecord> GetCollection(const View& database,
                                                      std::string_view collection);

void PutCollection(std::string_view collection, const storage::v1::CollectionRecord& record,
                   Batch& batch);

// Those that have an image, a model or a backbone.
StatusOr<std::set<std::string>> CollectionNames(const View& database);
StatusOr<bool> HasCollection(const View& database, std::string_view collection);

// Keeps only its counters, so that no name of a model or run is ever given twice.
Status DeleteCollection(const View& database, std::string_view collection, Batch& batch);

// The substitution costs learned from the collection's labels, if any.
StatusOr<std::optional<std::string>> FindCosts(const View& database, std::string_view collection);
void PutCosts(std::string_view collection, std::string bytes, Batch& batch);

}  // namespace bocage::store
