#pragma once

#include "bocage/v1/training.pb.h"
#include "store/image_store.h"
#include "store/model_store.h"
#include "store/run_store.h"

namespace bocage::coordinator {

// Fixes what a run will learn from, or says why these images cannot train a model.
StatusOr<store::RunInput> FreezeInput(const store::ImageStore& images,
                                      const v1::CreateTrainingRunRequest& request);

// The input of a run that adds trees to a model of `base_trees`.
StatusOr<store::RunInput> ExtendInput(const store::ImageStore& images, store::ModelOrigin base,
                                      int base_trees, const v1::CreateTrainingRunRequest& request);

// The first of the pictures that have several labels.
std::vector<v1::LabelConflict> FindConflicts(const store::RunInput& input);

}  // namespace bocage::coordinator
