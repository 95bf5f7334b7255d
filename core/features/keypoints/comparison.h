// What differs between two copies of a picture, looked at in all the detail that both have.
#pragma once

#include "core/image/homography.h"
#include "core/image/picture.h"

namespace bocage::keypoints {

struct Comparison {
  // `map` is affine, and lays the first picture exactly on the second. `quality` is that of the
  // more compressed, as of a JPEG; the lower it is, the more they may differ.
  static Comparison Of(const Picture& first, const Homography& map, const Picture& second,
                       int quality);

  // What a picture has outside the part that both show.
  enum class Margin : uint8_t { kNone, kPlain, kDetailed };

  struct Side {
    Margin margin = Margin::kNone;
    // The common part ends at a sharp line in it, as within a frame or a collage.
    bool has_seam = false;
    double common_share = 1;  // Of its area.
    bool has_colour = false;
    // The Gaussian blur that it has beyond the other, in pixels of the coarser picture.
    double blur = 0;
  };

  Side first;
  Side second;
  bool tones_differ = false;    // Throughout.
  bool colours_differ = false;  // Never so if either is grey.
  bool parts_differ = false;  // Somewhere they differ by more than their noise elsewhere explains.
};

}  // namespace bocage::keypoints
