#pragma once

#include "bocage/v1/training.pb.h"
#include "store/image_store.h"
#include "store/run_store.h"

namespace bocage::coordinator {

// Fixes what a run will learn from, or says why these images cannot train a model.
StatusOr<store::RunInput> FreezeInput(const store::ImageStore& images,
                                      const v1::CreateTrainingRunRequest& request);

}  // namespace bocage::coordinator
