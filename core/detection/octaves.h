#pragma once

#include <vector>

#include "core/detection/frame.h"
#include "core/forest/anchored/view.h"

namespace bocage::detection {

// Takes a point (u, v) to (x + a u + b v, y + c u + d v). Both are in pixels, from the top left.
struct Affine {
  double a = 1;
  double b = 0;
  double c = 0;
  double d = 1;
  double x = 0;
  double y = 0;
};

// A picture at full size, half size and so on, from which any part can be drawn at any size.
class Octaves {
 public:
  Octaves() = default;
  explicit Octaves(const Picture& picture);

  int width() const { return sources_.front().width; }
  int height() const { return sources_.front().height; }

  // The picture's edges repeat, here and below.
  void Draw(const anchored::Optics& optics, const Frame& window, anchored::View& view) const;

  // Fills `grey`, whose points `to_picture` takes to this picture's.
  void Warp(const Affine& to_picture, Picture& grey) const;

 private:
  // For samples that lie `step` of the picture's pixels apart.
  const anchored::Source& SourceFor(double step) const;

  std::vector<anchored::Source> sources_;
};

}  // namespace bocage::detection
