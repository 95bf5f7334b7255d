// Finds the matches that agree on one scale, turn and shift.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/copies/index.h"
#include "core/copies/similarity.h"

namespace bocage::copies {

// Support is counted in the squares of a grid over the query, because a blob that is found at
// several levels is still only one piece of evidence.
inline constexpr int kSupportSide = 16;
inline constexpr int kLeastSupport = 3;

struct Candidate {
  Row row;
  Similarity onto;               // From the query's pixels to the stored picture's.
  std::vector<uint8_t> support;  // The squares that hold an agreeing match.
};

// `points` are those that the group's poses name, in a query of `query_size` pixels.
std::optional<Candidate> FindConsensus(std::span<const Point> points, Position query_size,
                                       const MatchGroup& group);

}  // namespace bocage::copies
