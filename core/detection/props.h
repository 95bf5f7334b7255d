// What training scenes are made of.
#pragma once

#include <array>
#include <vector>

#include "core/detection/turn.h"

namespace bocage::detection {

// A picture that can be drawn in any pose: red, green and blue, or one plane if it is grey or is
// not wanted `in_colour`.
using Planes = std::vector<Octaves>;
Planes PlanesOf(const Picture& picture, bool in_colour);

// An object, cropped to its silhouette and a small margin.
struct Cutout {
  // A picture whose object cannot be separated is taken whole.
  static Cutout Of(const Picture& picture, bool in_colour);

  // Its frame once `forth` has placed it in a scene, and the scene has been turned.
  Frame FrameAt(const Affine& forth, int eighths = 0) const;

  bool is_separated = false;
  bool is_slender = false;  // Drawing its edge further in would leave little of it.
  double angle = 0;         // By which it is turned, clockwise, to stand as others of its class do.
  Planes planes;
  // The silhouette, solid and pierced, blurred so that its edge can be drawn further in or out.
  std::array<Octaves, 2> masks;
  std::vector<std::array<float, 2>> outline;  // The ends of each of its rows.
};

}  // namespace bocage::detection
