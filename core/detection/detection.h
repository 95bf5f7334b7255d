#pragma once

#include "core/detection/frame.h"

namespace bocage::detection {

struct Detection {
  int label;
  float confidence;
  Frame frame;  // Of the whole object, hidden parts too, cut to the scene.
};

}  // namespace bocage::detection
