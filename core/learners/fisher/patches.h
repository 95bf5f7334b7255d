#pragma once

#include <span>
#include <vector>

#include "core/learners/fisher/families.h"

namespace bocage::fisher {

struct Patch {
  const Cell* first;  // Its top left cell.
  uint8_t row_length;
  uint8_t orientation;  // Bits: flipped across, flipped down, transposed.
  float x;              // From -0.5 to 0.5.
  float y;
  float gain;    // Evens out its contrast.
  float weight;  // From 0 to 1. Flat patches, and those near the border, count less.
};

// Computes the cells that the families need.
void MakeCells(const Picture& picture, bool in_colour, CellPyramid& pyramid);

// Lists a family's patches, but for those of next to no weight.
void FindPatches(const CellPyramid& pyramid, const Family& family, std::vector<Patch>& patches);

// Writes family.PatchSize() values for each patch, in its standard orientation.
void GatherPatches(std::span<const Patch> patches, const Family& family, int16_t* values);

}  // namespace bocage::fisher
