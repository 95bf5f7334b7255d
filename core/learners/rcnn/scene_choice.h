// Which annotated scenes a detector learns from, and which it is validated on.
#pragma once

#include <span>
#include <vector>

#include "core/learning/dataset.h"

namespace bocage::rcnn {

// As many as fit in a worker's memory, those that show a class that is still rare first.
std::vector<SceneExample> ChooseScenes(const Dataset& data);

// Sets the scenes' folds. About a seventh are held out, but never half of a class's objects. A
// group is held out whole or not at all, unless it has over a third of the scenes, or no group can
// be.
void HoldOut(std::span<SceneExample> scenes, int class_count);

}  // namespace bocage::rcnn
