// A detector of convolutional networks that are trained from scratch, on annotated scenes and on
// synthetic ones. One task trains its proposer, and then one trains each verifier.
#pragma once

#include "core/learning/learner.h"

namespace bocage::rcnn {

Learner MakeLearner();

// Whether this detector, and not the one of trees, should learn from a data set that has scenes or
// backgrounds.
bool Suits(const Dataset& data);

}  // namespace bocage::rcnn
