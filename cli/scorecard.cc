#include "cli/scorecard.h"

#include <algorithm>
#include <functional>

namespace bocage::cli {

void Scorecard::Add(const std::string& label, const std::string& answer) {
  ++total_.images;
  ++total_.answers;
  ++classes_[label].images;
  ++classes_[answer].answers;
  if (label == answer) {
    ++total_.right;
    ++classes_[label].right;
  } else {
    ++confusions_[{label, answer}];
  }
}

std::vector<Scorecard::Confusion> Scorecard::Confusions() const {
  std::vector<Confusion> list;
  list.reserve(confusions_.size());
  for (const auto& [pair, images] : confusions_) list.push_back({pair.first, pair.second, images});
  std::ranges::stable_sort(list, std::greater(), &Confusion::images);
  return list;
}

}  // namespace bocage::cli
