#pragma once

#include <vector>

#include "core/learners/rcnn/augmentation.h"
#include "core/learners/rcnn/proposer.h"
#include "core/learners/rcnn/verifier.h"

namespace bocage::rcnn {

// The proposer's strongest false positives in a scene.
std::vector<Detection> MineHardNegatives(const Proposer& proposer, const TrainingScene& scene);

// `negatives` has those of each of the setup's scenes.
StatusOr<Verifier> TrainVerifier(const TrainingSetup& setup,
                                 std::span<const std::vector<Detection>> negatives, Random random);

}  // namespace bocage::rcnn
