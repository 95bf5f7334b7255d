// Which image each grove learns from, and which it is tried on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bocage::anchored {

inline constexpr int kNeverHeldOut = -1;

// Gives each example a fold, dealing each class around the folds in turn. A class's only example is
// never held out.
std::vector<int> DealFolds(std::span<const int> labels, int class_count, uint64_t seed);

// The example behind each of a round's views. Every class gets as many views, so that a small one
// is not drowned, and its examples take turns. Within each chunk, examples are in order.
std::vector<int> DealViews(std::span<const int> labels, int class_count, int views, uint64_t seed,
                           int round);

}  // namespace bocage::anchored
