// A scene as the finder's trees see it at one scale: a grid of cells, each of them an anchor.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/detection/turn.h"
#include "core/forest/anchored/walker.h"

namespace bocage::detection {

// Cells grow by this factor from one level to the next. Each level is for the objects whose longer
// side spans from kFewestCells to that many times the factor.
inline constexpr float kLevelStep = 1.41421356F;
inline constexpr int kFewestCells = 8;

// A level is cut into views, or tiles. They overlap, since the anchors of a tile's margin look past
// its edge, and are not used.
inline constexpr int kTileMargin = 1;
inline constexpr int kTileStride = anchored::kGridSide - 2 * kTileMargin;

// The anchor of a tile that stands for its cell (x, y), both under kTileStride.
constexpr int AnchorOf(int x, int y) {
  return (y + kTileMargin) * anchored::kGridSide + x + kTileMargin;
}

struct Level {
  // One for each tree. Leaves are numbered on from one tree to the next.
  std::span<const uint16_t> LeavesAt(int column, int row) const {
    return std::span(leaves).subspan((row * columns + column) * trees, trees);
  }

  float cell = 0;  // The side of a cell, in the scene's pixels.
  int columns = 0;
  int rows = 0;
  int trees = 0;
  std::vector<uint16_t> leaves;
};

// Describes parts of scenes. Keeps its buffers; use one for each thread.
class Surveyor {
 public:
  // The view is valid until the next call, here and below.
  const anchored::PooledView& Look(const anchored::Lens& lens, const TurnedScene& scene,
                                   const Frame& window);

  // The tile that starts at the cell (column, row).
  const anchored::PooledView& LookAtTile(const anchored::Lens& lens, const TurnedScene& scene,
                                         float cell, int column, int row);

  // Drops every cell down the grove's trees.
  Level Survey(const anchored::Lens& lens, const anchored::Grove& grove, const TurnedScene& scene,
               float cell);

  anchored::Walker& walker() { return walker_; }

 private:
  anchored::View view_;
  anchored::Describer describer_;
  anchored::PooledView pooled_;
  anchored::Walker walker_;
};

}  // namespace bocage::detection
