#pragma once

#include <functional>
#include <vector>

#include "coordinator/search/search.h"

namespace bocage::coordinator {

// Returns whether to go on.
using DuplicateProgress = std::function<bool(int checked, int total)>;

// Searches for the copies of each selected image in turn, and joins what is linked. The collection
// may change meanwhile. Groups come largest first.
StatusOr<std::vector<v1::DuplicateGroup>> FindDuplicates(const Grounds& grounds,
                                                         const std::string& collection,
                                                         const v1::Filter& filter,
                                                         const DuplicateProgress& progress);

}  // namespace bocage::coordinator
