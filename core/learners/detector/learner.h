// The detector of trees joins a run that has backgrounds, unless one of networks does. One task
// trains its proposer, and then one trains each verifier. All of them need the anchored forest's
// pixel codes.
#pragma once

#include "core/learning/learner.h"

namespace bocage::detector {

inline constexpr const char* kProposerTask = "detector.proposer";
inline constexpr const char* kVerifierTask = "detector.verifier";

Learner MakeLearner();

// Says why no detector can learn from `data`.
Status ValidateForDetection(const Dataset& data);

}  // namespace bocage::detector
