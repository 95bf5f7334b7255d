#pragma once

#include <vector>

#include "core/detection/affine.h"
#include "core/forest/anchored/view.h"

namespace bocage::detection {

// A picture at full size, half size and so on, from which any part can be drawn at any size.
class Octaves {
 public:
  Octaves() = default;
  explicit Octaves(const Picture& picture);

  int width() const { return sources_.front().width; }
  int height() const { return sources_.front().height; }

  // `to_picture` takes the view's points, from -0.5 to 0.5 each way, to the picture's. The
  // picture's edges repeat, here and below.
  void Draw(const anchored::Optics& optics, const Affine& to_picture, anchored::View& view) const;

  // Fills `grey`, whose points `to_picture` takes to this picture's.
  void Warp(const Affine& to_picture, Picture& grey) const;

 private:
  // For samples that lie `step` of the picture's pixels apart.
  const anchored::Source& SourceFor(double step) const;

  std::vector<anchored::Source> sources_;
};

}  // namespace bocage::detection
