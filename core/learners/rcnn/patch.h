// Draws parts of a scene as a network's input.
#pragma once

#include <array>

#include "core/convnet/tensor.h"
#include "core/learners/detector/cutout.h"

namespace bocage::rcnn {

using detector::Planes;

// A change of light or camera. Levels run from 0 to 1.
struct Lighting {
  std::array<float, 3> gains = {1, 1, 1};
  float offset = 0;
  float saturation = 1;
  float curve = 0;  // Lifts the middle tones, as a gamma does. From -1 to 1.
};

// Fills one map of `batch`, whose coordinates `to_scene` maps to the scene's. Edges repeat.
void DrawPatch(const Planes& scene, const Affine& to_scene, const Lighting& lighting, int map,
               convnet::Tensor& batch);

// The same, as a picture of this size.
Picture DrawCrop(const Planes& scene, const Affine& to_scene, const Lighting& lighting, int width,
                 int height);

}  // namespace bocage::rcnn
