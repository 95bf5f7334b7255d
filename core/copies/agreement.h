// How far two aligned pictures show the same detail.
#pragma once

#include <span>

#include "core/copies/cells.h"
#include "core/copies/similarity.h"

namespace bocage::copies {

// Cells are compared along the direction in which they vary least. Borders, horizons and lines of
// text are alike in many pictures, and that way they count for nothing.
struct Agreement {
  // `overlap` bounds the cells in a query of `size` pixels.
  static Agreement Of(std::span<const CellPair> pairs, Position size, const Box& overlap);

  // How many cells have detail, and are alike.
  size_t cells = 0;
  // The share of the detail that is alike. It is low if the pictures share only a template.
  double extent = 0;
  // Of the strong detail that is at all alike, the share that is nearly exact. An edit covers
  // detail or keeps it, whereas a second shot of the scene moves much of it a little.
  double fidelity = 0;
  // The mean over all the detail.
  double correlation = 0;
};

}  // namespace bocage::copies
