#pragma once

#include "core/base/random.h"
#include "core/forest/anchored/anchor_samples.h"
#include "core/forest/anchored/grove.h"

namespace bocage::anchored {

struct TreeRecipe {
  int most_leaves = 0;
  bool asks_tone = false;   // May ask about brightness and colour.
  bool asks_place = false;  // May ask where the anchor is.
};

// Grows a tree from a random part of the samples, always splitting the fullest leaf next, by the
// best of some random candidates in entropy.
Tree GrowTree(const AnchorSamples& samples, const TreeRecipe& recipe, Random random);

}  // namespace bocage::anchored
