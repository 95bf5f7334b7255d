// Finds test images that a model has in effect been trained on.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/features/relation.h"
#include "engine/collection.h"
#include "engine/search/query.h"

namespace bocage::engine {

// What differs in one of these ways counts as another picture. A fixed camera's shots of different
// parts differ in just these.
inline constexpr Changes kChangesOfAnotherPicture = {Change::kRetouched, Change::kRecoloured};

// For each query, the id of a stored image that the model was trained on and that it is a copy of,
// or an empty string.
StatusOr<std::vector<std::string>> FindTrainingCopies(Collection& collection,
                                                      const NamedModel& model,
                                                      std::span<const Query> queries,
                                                      const Cancelled& cancelled);

}  // namespace bocage::engine
