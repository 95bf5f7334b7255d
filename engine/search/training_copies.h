// Finds test images that a model has in effect been trained on.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/collection.h"
#include "engine/search/query.h"

namespace bocage::engine {

// For each query, the id of a stored image that the model was trained on and that it is a copy of,
// or an empty string.
StatusOr<std::vector<std::string>> FindTrainingCopies(Collection& collection,
                                                      const NamedModel& model,
                                                      std::span<const Query> queries,
                                                      const Cancelled& cancelled);

}  // namespace bocage::engine
