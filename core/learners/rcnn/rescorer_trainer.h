#pragma once

#include "core/learners/rcnn/proposer.h"
#include "core/learners/rcnn/rescorer.h"

namespace bocage::rcnn {

// Fits the ridge to the scenes' objects, to near misses, and to the proposer's false alarms.
StatusOr<KernelRidge> TrainRescorer(const TrainingSetup& setup, const Backbone& backbone,
                                    const Proposer& proposer, bool is_from_cutouts, Random random);

}  // namespace bocage::rcnn
