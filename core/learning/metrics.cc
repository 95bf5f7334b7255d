#include "core/learning/metrics.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace bocage {

void ClassificationMetrics::Add(const std::string& label, const std::string& answer,
                                double confidence) {
  overconfidence_[std::clamp(static_cast<int>(10 * confidence), 0, 9)] +=
      confidence - (label == answer ? 1 : 0);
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

double ClassificationMetrics::BalancedAccuracy() const {
  double sum = 0;
  int present = 0;
  for (const auto& [label, figures] : classes_) {
    sum += figures.Recall();
    present += int{figures.images > 0};
  }
  return sum / std::max(1, present);
}

double ClassificationMetrics::BaselineAccuracy() const {
  Class commonest{.images = total_.images};
  for (const auto& [label, figures] : classes_)
    commonest.right = std::max(commonest.right, figures.images);
  return commonest.Recall();
}

double ClassificationMetrics::CalibrationError() const {
  double sum = 0;
  for (const double gap : overconfidence_) sum += std::abs(gap);
  return sum / std::max(1, total_.images);
}

std::vector<ClassificationMetrics::Confusion> ClassificationMetrics::Confusions() const {
  std::vector<Confusion> list;
  list.reserve(confusions_.size());
  for (const auto& [pair, images] : confusions_) list.push_back({pair.first, pair.second, images});
  std::ranges::stable_sort(list, std::greater(), &Confusion::images);
  return list;
}

}  // namespace bocage
