#pragma once

#include "core/learning/model_part.h"

namespace bocage {

// A part that finds objects in scenes. A model may have one and no classifier.
class ObjectDetector : public ModelPart {};

}  // namespace bocage
