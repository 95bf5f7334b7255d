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

  // The first half of Walk, for those who want single trees' leaves.
  void Ask(std::span<const Query> dictionary, const PooledView& view);

  // The anchors in each leaf of one tree, for the view last asked about.
  std::span<const AnchorSet> LeavesOf(const Tree& tree);
  // The same, as the leaf of each anchor.
  void NumberLeaves(const Tree& tree, Grid<uint16_t>& leaves);

 private:
  std::vector<AnchorSet> answers_;
  std::vector<AnchorSet> slots_;
  std::vector<Hit> hits_;
};

// Adds `share` times the grove's score to each class's.
void AddScores(const Grove& grove, std::span<const Hit> hits, float share, std::span<float> scores);
// The same for other weights, which are laid out as a grove's are.
void AddScores(std::span<const int8_t> weights, float unit, std::span<const Hit> hits,
               std::span<float> scores);

}  // namespace bocage::anchored
