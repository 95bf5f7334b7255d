#include "core/learning/sampling.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/random.h"

namespace bocage {
namespace {

// The indices of each class's examples, in random order.
std::vector<std::vector<int>> ShuffledClasses(std::span<const int> labels, int class_count,
                                              Random random) {
  std::vector<std::vector<int>> classes(class_count);
  for (int i = 0; i < std::ssize(labels); ++i) classes[labels[i]].push_back(i);
  for (std::vector<int>& members : classes) random.Shuffle(std::span(members));
  return classes;
}

}  // namespace

std::vector<int> HoldOutGroups(std::span<const int> labels, std::span<const int> groups,
                               int class_count) {
  std::vector<int> class_sizes(class_count);
  std::map<std::pair<int, int>, int> sizes;  // By class and group.
  for (size_t i = 0; i < labels.size(); ++i) {
    ++class_sizes[labels[i]];
    ++sizes[{labels[i], groups[i]}];
  }
  std::map<int, int> firsts;
  std::vector<int> numbers(labels.size());
  for (int i = 0; i < std::ssize(labels); ++i) {
    const bool alone =
        groups[i] == kNoGroup || Dominates(sizes[{labels[i], groups[i]}], class_sizes[labels[i]]);
    numbers[i] = alone ? i : firsts.emplace(groups[i], i).first->second;
  }
  return numbers;
}

std::vector<int> AssignFolds(std::span<const int> labels, int class_count, uint64_t seed,
                             std::span<const int> groups) {
  std::vector<int> folds(labels.size(), kNeverHeldOut);
  std::vector<int> of_group = folds;
  int next_fold = 0;
  for (const auto& members :
       ShuffledClasses(labels, class_count, {seed, Purpose::kFoldAssignment})) {
    if (members.size() == 1) continue;
    for (const int example : members) {
      int& fold = of_group[groups.empty() ? example : groups[example]];
      if (fold == kNeverHeldOut) fold = next_fold++ % kFolds;
      folds[example] = fold;
    }
  }
  return folds;
}

std::vector<int> SampleViews(std::span<const int> labels, int class_count, int views, uint64_t seed,
                             int round) {
  Random random(seed, Purpose::kViewSampling, {static_cast<uint64_t>(round)});
  const auto classes =
      ShuffledClasses(labels, class_count, {random.Next(), Purpose::kViewSampling});
  std::vector<int> sampled(views);
  for (int view = 0; view < views; ++view) {
    const std::vector<int>& members = classes[view % class_count];
    sampled[view] = members[view / class_count % members.size()];
  }
  // The shuffle only decides which views share a chunk.
  if (views > kChunkViews) random.Shuffle(std::span(sampled));
  const hwy::Sorter sort;
  for (size_t first = 0; first < sampled.size(); first += kChunkViews) {
    sort(&sampled[first], std::min<size_t>(kChunkViews, sampled.size() - first),
         hwy::SortAscending());
  }
  return sampled;
}

Pools::Pools(std::span<const int> labels, int class_count, int capacity, uint64_t seed)
    : classes_(ShuffledClasses(labels, class_count, {seed, Purpose::kExampleOrder})) {
  size_t largest = 1;
  for (const std::vector<int>& members : classes_) largest = std::max(largest, members.size());
  const auto fits = [&](size_t quota) {
    size_t size = 0;
    for (const std::vector<int>& members : classes_) size += std::min(members.size(), quota);
    return size <= static_cast<size_t>(capacity);
  };
  while (quota_ < largest && fits(quota_ + 1)) ++quota_;
  count_ = static_cast<int>((largest + quota_ - 1) / quota_);
}

std::vector<int> Pools::Members(int pool) const {
  std::vector<int> chosen;
  for (const std::vector<int>& members : classes_) {
    const size_t first = members.size() > quota_ ? pool * quota_ : 0;
    for (size_t i = 0; i < std::min(members.size(), quota_); ++i) {
      chosen.push_back(members[(first + i) % members.size()]);
    }
  }
  return chosen;
}

}  // namespace bocage
