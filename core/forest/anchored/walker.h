#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/forest/anchored/grove.h"

namespace bocage::anchored {

// A leaf that some anchors reached.
class Hit {
 public:
  Hit() = default;
  Hit(uint32_t leaf, uint32_t anchors) : bits_(leaf << 9 | anchors) {}

  uint32_t leaf() const { return bits_ >> 9; }
  uint32_t anchors() const { return bits_ & 511; }

  bool operator==(const Hit&) const = default;

 private:
  uint32_t bits_ = 0;
};

// Drops all 256 anchors of a view down a tree together, as sets. Allocates nothing once it is made;
// use one for each thread.
class Walker {
 public:
  Walker();

  // In order of leaf. Valid until the next call.
  std::span<const Hit> Walk(const Grove& grove, const PooledView& view);

  // The anchors in each leaf of one tree, for the view last walked.
  std::span<const AnchorSet> LeavesOf(const Tree& tree);

 private:
  std::vector<AnchorSet> answers_;
  std::vector<AnchorSet> slots_;
  std::vector<Hit> hits_;
};

// Adds `share` times the grove's score to each class's.
void AddScores(const Grove& grove, std::span<const Hit> hits, float share, std::span<float> scores);

}  // namespace bocage::anchored
