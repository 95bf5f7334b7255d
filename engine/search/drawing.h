#pragma once

#include <span>
#include <string>

#include "engine/collection.h"
#include "engine/search/query.h"

namespace bocage::engine {

// A JPEG of the query beside the first few matches that have an outline, with their points joined.
StatusOr<std::string> DrawMatches(const Collection& collection, const Query& query,
                                  std::span<const Match> matches);

}  // namespace bocage::engine
