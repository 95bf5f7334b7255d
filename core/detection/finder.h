// Proposes where objects may be: anchored trees whose leaves vote for an object's centre and size,
// as in Gall and Lempitsky's "Class-Specific Hough Forests for Object Detection", but with the
// votes fitted together, for all classes at once.
#pragma once

#include <algorithm>
#include <vector>

#include "core/detection/tally.h"
#include "core/detection/weights.h"

namespace bocage::detection {

struct Proposal {
  Frame frame;
  float support;  // About 1 at an object's centre, and 0 elsewhere.
};

// A leaf's vote on an object's size depends only on which of these blocks holds the centre.
inline constexpr int kBlocksAcross = 4;
inline constexpr int kSizeVotesPerLeaf = kBlocksAcross * kBlocksAcross;

// Calls `visit` with the number of each vote that is cast on the size of an object at this corner.
template <typename Visit>
void ForEachSizeVote(const Level& level, int x, int y, Visit visit) {
  constexpr int kBorder = Tally<float>::kBorder;
  constexpr int kBlockSide = kStampSide / kBlocksAcross;
  for (int row = std::max(0, y - kBorder - 1); row <= std::min(level.rows - 1, y + kBorder);
       ++row) {
    for (int column = std::max(0, x - kBorder - 1);
         column <= std::min(level.columns - 1, x + kBorder); ++column) {
      const int block =
          (y + kBorder - row) / kBlockSide * kBlocksAcross + (x + kBorder - column) / kBlockSide;
      for (const int leaf : level.LeavesAt(column, row)) visit(leaf * kSizeVotesPerLeaf + block);
    }
  }
}

struct Finder {
  // Strongest first, and none much like a stronger one. `smallest` is the longer side of the
  // smallest object to look for.
  std::vector<Proposal> Propose(const anchored::Lens& lens, const TurnedScene& scene,
                                float smallest, size_t most, Surveyor& surveyor) const;

  void Write(ByteWriter& writer) const;
  static Finder Read(ByteReader& reader, const anchored::Optics& optics);

  anchored::Grove grove;  // Its weights are stamps.
  // Two for each size vote. They add up to the logarithms of an object's width and height, in
  // units of kFewestCells.
  Weights sizes;
};

}  // namespace bocage::detection
