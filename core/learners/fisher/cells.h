// A picture at several sizes, each cut into cells of 2 by 2 pixels. Patches are windows of cells.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/image/picture.h"

namespace bocage::fisher {

// The side of each level, in pixels. Levels are half an octave apart.
inline constexpr std::array kLevelSides = {160, 112, 80, 56, 40};
inline constexpr int kLevels = kLevelSides.size();

inline constexpr int kCellChannels = 8;
using Cell = std::array<int16_t, kCellChannels>;

// What a cell's channels hold.
enum CellKind : uint8_t {
  kEdgeCells,    // The root of the gradient in each of 8 directions, from the right towards down.
  kPixelCells,   // The brightness of the 4 pixels, row by row; then their mean chroma.
  kColourCells,  // The roots of the mean brightness and chroma, and of the spread of brightness.
  kCellKinds,
};

// The mean gradient of brightness around a cell, and its mean length.
struct alignas(16) Gradient {
  float x;
  float y;
  float length;
  float unused;
};

struct Level {
  int side = 0;  // In cells.
  std::vector<Gradient> gradients;
  std::array<std::vector<Cell>, kCellKinds> cells;
};

// Keeps its buffers from one picture to the next; use one for each thread.
class CellPyramid {
 public:
  // For each level, a bit for each kind of cell to compute. Edges always are.
  using Wanted = std::array<unsigned, kLevels>;

  void Assign(const Picture& picture, bool in_colour, const Wanted& wanted);

  const Level& level(int index) const { return levels_[index]; }

 private:
  std::array<Level, kLevels> levels_;
  std::array<std::vector<float>, kLevels> pixels_;  // Brightness, two of chroma, and a spare.
  std::vector<float> sharp_;
  std::vector<float> blurred_;
};

}  // namespace bocage::fisher
