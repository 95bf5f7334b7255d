// Two pictures laid over each other at one resolution, and cut into small cells.
#pragma once

#include <array>
#include <vector>

#include "core/image/homography.h"
#include "core/image/picture.h"
#include "core/image/plane.h"

namespace bocage::keypoints {

// The pitch, across and down, at which a picture has no more detail than another, nor than the
// query has at `pitch`. The maps start from this picture.
Position PitchOf(const Affine& to_query, const Affine& to_other, double pitch);

// A picture at some resolution.
struct Layer {
  // Has a pixel for about every `pitch` pixels of the picture, and at least two each way.
  static Layer Of(const Picture& grey, Position pitch);
  Layer Halved() const;

  // Between the picture's positions and the plane's, whose pixels lie at whole numbers.
  Position ToPlane(Position p) const;
  Position ToPicture(Position p) const;

  Plane plane;
  Position origin;  // Where the plane's first pixel lies in the picture.
  Position pitch;   // Across and down.
};

// Grey levels and their horizontal and vertical gradients, each with its mean subtracted.
struct Cell {
  static constexpr int kSide = 8;
  static constexpr int kPixels = kSide * kSide;
  using Values = std::array<float, kPixels>;

  Values tone;
  Values across;
  Values down;
};

float Dot(const Cell::Values& a, const Cell::Values& b);

struct CellPair {
  Position centre;  // In the query's pixels.
  Cell query;
  Cell stored;
};

// Replaces `pairs` with the cells of the query that lie wholly on the stored picture.
void CutCells(const Layer& query, const Homography& transform, const Layer& stored,
              std::vector<CellPair>& pairs);

}  // namespace bocage::keypoints
