#pragma once

#include <functional>
#include <optional>

#include "core/backbone/pooled_vector.h"
#include "core/learning/learner.h"

namespace bocage::backbone {

// Joins a run that has a backbone and a classifier.
Learner MakeLearner();

// The results of the tasks that need not be run, as `find` has the vector of each of their
// examples, which it is given by index.
TaskResults ResultsFromVectors(const Dataset& data,
                               const std::function<std::optional<PooledVector>(int)>& find);

}  // namespace bocage::backbone
