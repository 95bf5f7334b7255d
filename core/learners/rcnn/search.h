#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/learners/rcnn/proposer.h"
#include "core/learners/rcnn/verifier.h"

namespace bocage::rcnn {

// Gives a second opinion on a verified detection. It may have the verifiers look at another box.
using VerifyBox = std::function<Detection(const Box&)>;
using Rescore = std::function<Detection(const Detection&, const VerifyBox&)>;

// Runs both stages on a scene. Detections come by falling confidence, which is not yet calibrated.
std::vector<Detection> Search(const Proposer& proposer, std::span<const Verifier> verifiers,
                              int class_count, const Planes& scene, const SizeRange& sizes,
                              const Rescore& rescore = nullptr);

}  // namespace bocage::rcnn
