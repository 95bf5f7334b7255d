#pragma once

#include <vector>

#include "core/learners/fisher/codebook.h"

namespace bocage::reference {

std::vector<int32_t> Multiply(const std::vector<int16_t>& left, const std::vector<int16_t>& right,
                              int rows, int depth, int columns);

// The cells of one kind at the first level, before rounding, for a picture of that level's size.
std::vector<std::array<double, fisher::kCellChannels>> Cells(const Picture& colour,
                                                             fisher::CellKind kind);

int NearestCentre(const std::vector<fisher::Point>& centres, const fisher::Point& point);

// Before rounding.
std::vector<double> FisherVector(const fisher::Codebook& book,
                                 const std::vector<fisher::Point>& points,
                                 const std::vector<fisher::Patch>& patches);

}  // namespace bocage::reference
