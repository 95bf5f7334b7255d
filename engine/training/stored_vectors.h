#pragma once

#include "engine/collection.h"
#include "store/run_store.h"

namespace bocage::engine {

// The results that a new run can start with, as indexing has run its backbone on their examples.
StatusOr<TaskResults> ResultsFromStoredVectors(Collection& collection,
                                               const store::RunInput& input);

}  // namespace bocage::engine
