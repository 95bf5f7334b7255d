// Ranks stored pictures by how many of their points' matches agree on one turn, scale and shift.
#pragma once

#include <span>
#include <vector>

#include "core/features/keypoints/keypoints.h"

namespace bocage::keypoints {

// A frame and its view in 19 bits: the centre to a 32nd of each side, the direction to a 32nd of a
// turn, and the size to half an octave.
uint32_t PoseOf(const Frame& frame, View view, Position plain_size);
inline View ViewOf(uint32_t pose) { return static_cast<View>(pose % 2); }

// A query's point, and a stored one with a like code.
struct Vote {
  float weight;
  uint32_t pose;
  uint16_t point;
};

// Where a stored picture may lie in the query.
struct Hypothesis {
  float score = 0;
  bool mirrored;
  Homography map;                // Affine, from its plain view to the query's.
  Position centre;               // Of the agreeing points, in its plain view.
  std::vector<uint16_t> points;  // The query's that agree.
};

// The votes are all of one view of one picture, and sorted by falling weight.
Hypothesis FindConsensus(const QueryPoints& query, std::span<const Vote> votes, bool mirrored,
                         Position stored_size);

}  // namespace bocage::keypoints
