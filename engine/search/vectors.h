// Images as vectors of numbers, for a caller's own clustering, indexes and learners.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/collection.h"
#include "engine/search/query.h"

namespace bocage::engine {

// Of length one, or all zeros.
using FeatureVector = std::vector<float>;

struct FeatureVectors {
  std::string feature;
  Answers<FeatureVector> answers;
};

// `feature` is as in BatchComputeVectorsRequest.
StatusOr<FeatureVectors> ComputeVectors(Collection& collection, std::span<const Query> queries,
                                        std::string_view feature, const Cancelled& cancelled);

}  // namespace bocage::engine
