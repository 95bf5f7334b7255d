#include "core/learners/anchored/learner.h"
#include "core/learners/backbone/learner.h"
#include "core/learners/detector/learner.h"
#include "core/learners/paper/learner.h"
#include "core/learners/rcnn/learner.h"

namespace bocage {

std::vector<Learner> BuiltInLearners() {
  return {paper::MakeLearner(), anchored::MakeLearner(), backbone::MakeLearner(),
          detector::MakeLearner(), rcnn::MakeLearner()};
}

}  // namespace bocage
