#include "core/forest/pools.h"

#include <algorithm>

namespace bocage {

std::vector<std::vector<int>> ShuffledClasses(std::span<const int> labels, int class_count,
                                              Random random) {
  std::vector<std::vector<int>> classes(class_count);
  for (int i = 0; i < std::ssize(labels); ++i) classes[labels[i]].push_back(i);
  for (std::vector<int>& members : classes) random.Shuffle(std::span(members));
  return classes;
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
