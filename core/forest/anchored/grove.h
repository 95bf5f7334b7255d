#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bytes.h"
#include "core/forest/anchored/query.h"
#include "core/forest/anchored/settings.h"

namespace bocage::anchored {

// Sends the anchors that reach it on to two slots. Leaf l is slot l, and split s is slot
// kFirstSplitSlot + s.
struct Split {
  uint16_t query;  // In the dictionary.
  uint16_t no;
  uint16_t yes;
};
inline constexpr int kFirstSplitSlot = kMostLeaves;

// Parents come before their children. A tree has one more leaf than it has splits.
using Tree = std::vector<Split>;

// Trees whose leaves were refitted together. Leaves are numbered on from one tree to the next.
struct Grove {
  // Kernels may read this many weights past the last.
  static constexpr int kWeightSlack = 32;

  int CountLeaves() const;

  void Write(ByteWriter& writer) const;
  static Grove Read(ByteReader& reader, const Optics& optics, int class_count);

  std::vector<Query> dictionary;
  std::vector<Tree> trees;
  // For each leaf, a weight for each class, in steps of `weight_unit`; then the slack. A class
  // scores the sum over leaves of its weight times the square root of the anchors there.
  std::vector<int8_t> weights;
  float weight_unit = 0;
};

}  // namespace bocage::anchored
