#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/learners/rcnn/proposer.h"
#include "core/learners/rcnn/verifier.h"

namespace bocage::rcnn {

// Gives a second opinion on a verified detection. It may have the verifiers look at another box.
using VerifyBox = std::function<Detection(const Box&)>;
using Rescore = std::function<Detection(const Detection&, const VerifyBox&)>;

// Networks that have seen only pasted objects are unsure of real ones' boxes. A thorough search
// makes up for some of that, with a dense pyramid and box voting.
enum class Effort : uint8_t { kUsual, kThorough };

// Runs both stages on a scene. Detections come by falling confidence, which is not yet calibrated.
std::vector<Detection> Search(const Proposer& proposer, std::span<const Verifier> verifiers,
                              int class_count, const Planes& scene, const SizeRange& sizes,
                              Effort effort, const Rescore& rescore = nullptr);

}  // namespace bocage::rcnn
