#pragma once

#include <span>
#include <vector>

#include "core/learners/rcnn/proposer.h"
#include "core/learners/rcnn/verifier.h"

namespace bocage::rcnn {

// Runs both stages on a scene. Detections come by falling confidence, which is not yet calibrated.
std::vector<Detection> Search(const Proposer& proposer, std::span<const Verifier> verifiers,
                              int class_count, const Planes& scene, const SizeRange& sizes);

}  // namespace bocage::rcnn
