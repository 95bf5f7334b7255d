// A stored run's input and results, as learners take them.
#pragma once

#include "core/learning/task.h"
#include "store/run_store.h"

namespace bocage::engine {

Dataset DatasetOf(const store::RunInput& input);

// Names the results that format 1 stored under numbers. Drops all results of an algorithm
// version that this one cannot build on, as they might not even parse.
TaskResults UsableResults(const store::RunInput& input, TaskResults stored);

// Says whether any of the usable results is damaged.
Status CheckStoredResults(const store::RunInput& input, const TaskResults& stored);

}  // namespace bocage::engine
