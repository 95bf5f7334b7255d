// Describes a view by the density of many kinds of pixel in each cell.
#pragma once

#include <array>
#include <vector>

#include "core/codes/code_tree.h"
#include "core/codes/padded_grey.h"
#include "core/forest/anchored/grid.h"
#include "core/forest/anchored/view.h"

namespace bocage::anchored {

// A view is seen at full, half and quarter size.
inline constexpr int kScales = 3;

// The order of the channels.
namespace channel {
// 16 codes of each of four code trees.
inline constexpr int kCodeTrees = 4;
// At each scale: 8 edge directions whichever side is lighter, 8 that mind it, and all edges.
inline constexpr int kFirstEdge = kCodeTrees * kTalliedCodes;
inline constexpr int kEdgesPerScale = 17;
inline constexpr int kGrey = kFirstEdge + kScales * kEdgesPerScale;
inline constexpr int kCoarsestEdges = kGrey - 1;
// If the optics see colour: redness, yellowness, and the colour codes.
inline constexpr int kRedness = kGrey + 1;
inline constexpr int kYellowness = kGrey + 2;
inline constexpr int kFirstColourCode = kGrey + 3;
inline constexpr int kAll = kFirstColourCode + Chroma::kCodes;

constexpr int Count(const Optics& optics) { return optics.colour ? kAll : kGrey + 1; }
}  // namespace channel

// All that turns a picture into channels.
struct Lens {
  // `greys` are plain views of training pictures.
  static Lens Fit(const Optics& optics, std::vector<Picture> greys, uint64_t seed);

  void Write(ByteWriter& writer) const;
  static Lens Read(ByteReader& reader);

  Optics optics;
  std::array<CodeTree, channel::kCodeTrees> code_trees;
};

// Keeps its buffers from one view to the next; use one for each thread.
class Describer {
 public:
  // Writes channel::Count() densities.
  void Describe(const Lens& lens, const View& view, Density* channels);

 private:
  void DescribeCodes(const CodeTree& tree, const PaddedGrey& grey, Density* channels);
  void DescribeEdges(const PaddedGrey& grey, Density* channels);

  std::array<Picture, kScales> shrunk_;
  std::array<PaddedGrey, kScales> scales_;
  Picture codes_;
  Picture strengths_;
  Tallies tallies_;
};

}  // namespace bocage::anchored
