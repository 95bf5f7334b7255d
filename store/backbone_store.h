// A collection's backbones, by digest: the one that it has now, and those of its models and runs.
#pragma once

#include <string>
#include <string_view>

#include "store/database.h"

namespace bocage::store {

StatusOr<bool> HasBackbone(const View& database, std::string_view collection,
                           std::string_view digest);
// Fails with DATA_LOSS.
StatusOr<std::string> GetBackbone(const View& database, std::string_view collection,
                                  std::string_view digest);
void PutBackbone(std::string_view collection, std::string_view digest, std::string package,
                 Batch& batch);

// Deletes those that nothing names any more. No other write to the collection may run meanwhile.
Status DeleteUnusedBackbones(Database& database, const std::string& collection);

}  // namespace bocage::store
