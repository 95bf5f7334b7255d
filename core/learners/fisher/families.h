// The kinds of patch that describe a picture. A stored classifier depends on every number here.
#pragma once

#include <array>
#include <cstdint>

#include "core/learners/fisher/cells.h"

namespace bocage::fisher {

// A patch is flipped and turned until its gradient points a standard way, so that such variants of
// one pattern share a code.
enum class Symmetry : uint8_t { kNone, kMirror, kMirrorAndTurn };

struct Family {
  constexpr int PatchSize() const { return window * window * kCellChannels; }

  CellKind kind;
  int window;                        // A patch is a square of this many cells,
  int spacing;                       // which lie this far apart.
  std::array<int, kLevels> strides;  // Between patches, at each level. Zero skips the level.
  Symmetry symmetry;
  int codes;
  float position;  // How much a patch's place counts towards its code.
  float centring;  // How much less a patch counts far from the middle.
  // From -1 for texture and colour to 1 for shape and layout. Training finds which end matters
  // more.
  float shape;
};

inline constexpr auto kFamilies = std::to_array<Family>({
    {kEdgeCells, 3, 3, {0, 2, 2, 1, 1}, Symmetry::kNone, 128, 10, 2, 1},
    {kEdgeCells, 3, 2, {3, 2, 2, 2, 0}, Symmetry::kMirror, 96, 2.5, 4, 0.7F},
    {kEdgeCells, 3, 2, {3, 3, 2, 2, 0}, Symmetry::kMirrorAndTurn, 64, 0, 3, 0},
    {kPixelCells, 2, 1, {2, 0, 1, 0, 0}, Symmetry::kMirrorAndTurn, 64, 0, 3, -0.5},
    {kColourCells, 2, 1, {2, 0, 0, 0, 1}, Symmetry::kMirrorAndTurn, 64, 0, 1, -1},
});
inline constexpr int kFamilyCount = kFamilies.size();

}  // namespace bocage::fisher
