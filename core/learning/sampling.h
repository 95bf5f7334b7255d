// Cross-validation folds, and class-balanced samples. `labels` gives each example's class.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bocage {

inline constexpr int kFolds = 5;
inline constexpr int kNeverHeldOut = -1;
inline constexpr int kNoGroup = -1;

// Leaves are fitted on this many views at a time, which bounds a task's memory.
inline constexpr int kChunkViews = 10000;

// Whether a group has so much of a class that little could be learned of the class without it.
constexpr bool Dominates(int group_size, int class_size) { return 4 * group_size > 3 * class_size; }

// Numbers the sets of examples that are held out together, by the index of the first of each. They
// are the `groups`, but one that dominates a class is held out an example at a time there.
std::vector<int> HoldOutGroups(std::span<const int> labels, std::span<const int> groups,
                               int class_count);

// Assigns stratified folds. A class's only example is never held out. If HoldOutGroups' `groups`
// are given, each stays in one fold.
std::vector<int> AssignFolds(std::span<const int> labels, int class_count, uint64_t seed,
                             std::span<const int> groups = {});

// Picks the example for each of a round's views. Every class gets as many views, which cycle
// through its examples. Each chunk is sorted, so that a picture is fetched once for all of its
// views there.
std::vector<int> SampleViews(std::span<const int> labels, int class_count, int views, uint64_t seed,
                             int round);

// Splits a run's examples into pools of bounded size, so that a task's memory does not grow with
// the collection. Classes share each pool as evenly as their sizes allow: a small class is whole in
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
