#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/detection/props.h"

namespace bocage::detection {

// Something to paint, and where: `pose` takes the canvas's points to its own.
struct Paint {
  const Planes* planes;
  Affine pose;
  // Each of red, green and blue becomes gain * level + offset.
  std::array<double, 3> gains = {1, 1, 1};
  double offset = 0;
  bool negative = false;
};

// Where paint goes.
struct Stencil {
  const Octaves* mask;
  Affine pose;
  Frame frame;    // That holds all of it.
  int edge = 0;   // The level of the mask at which paint is half opaque.
  int slope = 1;  // How sharp the edge is.
};

// A square picture that is painted in layers.
class Canvas {
 public:
  Canvas(int side, int channels);

  void Fill(const Paint& paint);
  // `owner` is noted for each pixel that the paint mostly covers.
  void Apply(const Paint& paint, const Stencil& stencil, uint8_t owner);

  // Blurs it all by about a pixel.
  void Soften();

  Picture Pixels() const;
  const Picture& owners() const { return owners_; }

 private:
  std::vector<Picture> planes_;
  Picture owners_;
};

}  // namespace bocage::detection
