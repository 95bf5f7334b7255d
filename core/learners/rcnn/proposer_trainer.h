#pragma once

#include "core/learners/rcnn/augmentation.h"
#include "core/learners/rcnn/proposer.h"

namespace bocage::rcnn {

StatusOr<Proposer> TrainProposer(const TrainingSetup& setup, Random random);

}  // namespace bocage::rcnn
