#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace bocage {

// Disjoint sets of the numbers below `size`, each known by its least.
class Partition {
 public:
  explicit Partition(int size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  int Find(int item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void Join(int a, int b) {
    const auto [first, second] = std::minmax({Find(a), Find(b)});
    parents_[second] = first;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace bocage
