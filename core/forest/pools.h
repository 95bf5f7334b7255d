#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"

namespace bocage {

// The indices of each class's examples, in random order. `labels` gives each example's class.
std::vector<std::vector<int>> ShuffledClasses(std::span<const int> labels, int class_count,
                                              Random random);

// Deals a run's examples into pools of bounded size, so that a task's memory does not grow with the
// collection. Classes share each pool as evenly as their sizes allow: a small class is whole in
// every pool, and a large one is spread over them all.
class Pools {
 public:
  // There are at most `capacity` classes.
  Pools(std::span<const int> labels, int class_count, int capacity, uint64_t seed);

  // How many pools it takes to hold every example.
  int count() const { return count_; }

  // The indices of the examples in a pool, class after class.
  std::vector<int> Members(int pool) const;

 private:
  std::vector<std::vector<int>> classes_;
  size_t quota_ = 1;
  int count_ = 1;
};

}  // namespace bocage
