#include "core/learning/task.h"

#include <numeric>

namespace bocage {

Status TaskContext::ForEachPicture(std::span<const Example> examples, std::span<const int> indices,
                                   const Visitor& visit) const {
  // A call costs a coordinator as much as a dozen small pictures do.
  constexpr size_t kPicturesPerFetch = 128;
  while (!indices.empty()) {
    std::vector<std::string> digests;
    std::vector<size_t> places;
    for (const int index : indices) {
      const std::string_view digest(examples[index].digest.data(), examples[index].digest.size());
      if (digests.empty() || digest != digests.back()) {
        if (digests.size() == kPicturesPerFetch) break;
        digests.emplace_back(digest);
      }
      places.push_back(digests.size() - 1);
    }
    size_t i = 0;
    RETURN_IF_ERROR(pictures(digests, [&](const Picture& picture) {
      for (const size_t first = i; i < places.size() && places[i] == places[first]; ++i)
        visit(indices[i], picture, i == first);
    }));
    indices = indices.subspan(places.size());
  }
  return OkStatus();
}

std::vector<int> TaskContext::Range(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace bocage
