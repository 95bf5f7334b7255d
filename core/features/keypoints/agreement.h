// How far two aligned pictures show the same detail.
#pragma once

#include <span>

#include "core/features/keypoints/cells.h"
#include "core/image/homography.h"

namespace bocage::keypoints {

// Cells are compared along the direction in which they vary least. That discounts borders, horizons
// and lines of text, which look alike in unrelated pictures.
struct Agreement {
  // `overlap` bounds the cells in a query of `size` pixels.
  static Agreement Of(std::span<const CellPair> pairs, Position size, const Box& overlap);

  // How many cells have detail, and are alike.
  size_t cells = 0;
  // The share of the detail that is alike. It is low if the pictures share only a template.
  double extent = 0;
  // Of the strong detail that is at all alike, the share that is nearly exact. It is high for an
  // edited copy, and low for a second shot of the scene, where most detail moves a little.
  double fidelity = 0;
  // The mean over all the detail.
  double correlation = 0;
};

}  // namespace bocage::keypoints
