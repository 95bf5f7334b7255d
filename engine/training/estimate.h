#pragma once

#include "core/learning/learner.h"
#include "store/model_store.h"
#include "store/run_store.h"

namespace bocage::engine {

// The estimate, the label conflicts and whatever else a model's record says about its training.
store::ModelRecord DescribeTraining(const store::RunInput& input, const TrainingReport& report);

// Examples and scenes, but not backgrounds.
int ImageCount(const store::RunInput& input);

}  // namespace bocage::engine
