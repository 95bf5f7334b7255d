// What training scenes are made of.
#pragma once

#include <array>
#include <vector>

#include "core/detection/octaves.h"

namespace bocage::detection {

// A picture that can be drawn in any pose: red, green and blue, or one plane if it is grey or is
// not wanted `in_colour`.
using Planes = std::vector<Octaves>;
Planes PlanesOf(const Picture& picture, bool in_colour);

// An object, cropped to its silhouette and a small margin.
struct Cutout {
  // A picture whose object cannot be separated is taken whole.
  static Cutout Of(const Picture& picture, bool in_colour);

  bool is_separated = false;
  bool is_slender = false;  // Drawing its edge further in would leave little of it.
  Planes planes;
  // The silhouette, solid and pierced, blurred so that its edge can be drawn further in or out.
  std::array<Octaves, 2> masks;
  std::vector<std::array<float, 2>> outline;  // The ends of each of its rows.
};

}  // namespace bocage::detection
