#include "core/learning/detection_metrics.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <set>

namespace bocage {
namespace {

struct Overlap {
  int truth;
  double share;
  bool is_crowd;
};

// The true boxes of its class that a detection could match: by IoU or, for a crowd, by the share of
// the detection that lies within it.
std::vector<Overlap> OverlapsOf(const DetectionMetrics::Found& found,
                                std::span<const DetectionMetrics::Truth> truths) {
  std::vector<Overlap> overlaps;
  for (int i = 0; i < std::ssize(truths); ++i) {
    const auto& [label, box, is_crowd] = truths[i];
    if (label != found.label) continue;
    const double shared = IntersectionArea(found.box, box);
    const double share = shared / (found.box.area() + (is_crowd ? 0 : box.area() - shared));
    if (share >= 0.5) overlaps.push_back({i, share, is_crowd});
  }
  return overlaps;
}

struct TruthMatch {
  int truth = -1;
  bool is_in_crowd = false;  // Only if it has no truth of its own.
};

TruthMatch FindMatch(std::span<const Overlap> overlaps, double min_share,
                     const std::vector<bool>& is_taken) {
  TruthMatch match;
  for (const auto& [truth, share, is_crowd] : overlaps) {
    if (share < min_share || is_taken[truth]) continue;
    if (is_crowd) {
      match.is_in_crowd = match.truth < 0;
    } else {
      match = {truth};
      min_share = share;
    }
  }
  return match;
}

// The indices of a class's detections, likeliest first.
std::vector<int> RankClass(int label, std::span<const DetectionMetrics::Found> found) {
  std::vector<int> ranked;
  for (int i = 0; i < std::ssize(found); ++i) {
    if (found[i].label == label) ranked.push_back(i);
  }
  std::ranges::stable_sort(ranked, std::greater(), [&](int i) { return found[i].confidence; });
  return ranked;
}

}  // namespace

DetectionMetrics::Mistakes DetectionMetrics::AddScene(std::span<const Truth> truths,
                                                      std::span<const Found> found) {
  std::set<int> labels;
  for (const Truth& truth : truths) labels.insert(truth.label);
  for (const Found& each : found) labels.insert(each.label);
  Mistakes mistakes;
  int surplus = 0;
  for (const int label : labels) surplus += AddClass(label, truths, found, mistakes);
  ++scene_count_;
  count_error_ += std::abs(surplus);
  return mistakes;
}

int DetectionMetrics::AddClass(int label, std::span<const Truth> truths,
                               std::span<const Found> found, Mistakes& mistakes) {
  constexpr double kStep = (0.95 - 0.5) / (kThresholds - 1);
  auto& [counts, outcomes] = classes_[label];
  std::vector is_taken(kThresholds, std::vector<bool>(truths.size()));
  std::vector<bool> is_found(truths.size());
  int surplus = 0;
  for (const int i : RankClass(label, found)) {
    const std::vector<Overlap> overlaps = OverlapsOf(found[i], truths);
    const bool is_sure = found[i].confidence >= min_confidence_;
    Outcome outcome{found[i].confidence};
    for (int threshold = 0; threshold < kThresholds; ++threshold) {
      const auto [truth, is_in_crowd] =
          FindMatch(overlaps, 0.5 + threshold * kStep, is_taken[threshold]);
      outcome.is_right[threshold] = truth >= 0;
      outcome.is_in_crowd[threshold] = is_in_crowd;
      if (truth < 0) continue;
      is_taken[threshold][truth] = true;
      if (threshold == 0) is_found[truth] = is_sure;
    }
    outcomes.push_back(outcome);
    if (!is_sure || outcome.is_in_crowd[0]) continue;
    ++surplus;
    ++(outcome.is_right[0] ? counts.right : counts.false_alarms);
    if (!outcome.is_right[0]) mistakes.false_alarms.push_back(i);
  }
  for (int i = 0; i < std::ssize(truths); ++i) {
    if (truths[i].label != label || truths[i].is_crowd) continue;
    ++counts.objects;
    --surplus;
    if (!is_found[i]) mistakes.misses.push_back(i);
  }
  counts.count_error += std::abs(surplus);
  return surplus;
}

double DetectionMetrics::AveragePrecision(std::span<const Outcome> ranked, int threshold,
                                          int objects) {
  constexpr int kRecalls = 101;
  std::vector<double> precisions;  // As each further object is found.
  int told = 0;
  for (const Outcome& outcome : ranked) {
    told += int{!outcome.is_in_crowd[threshold]};
    if (outcome.is_right[threshold])
      precisions.push_back(static_cast<double>(precisions.size() + 1) / told);
  }
  double sum = 0;
  double best = 0;  // At this recall or a higher one.
  int right = static_cast<int>(precisions.size());
  for (int recall = kRecalls - 1; recall >= 0; --recall) {
    for (; right > 0 && 1.0 * right / objects >= recall * (1.0 / (kRecalls - 1)); --right)
      best = std::max(best, precisions[right - 1]);
    sum += best;
  }
  return sum / kRecalls;
}

std::map<int, DetectionMetrics::Score> DetectionMetrics::Classes() const {
  std::map<int, Score> scores;
  for (auto [label, tally] : classes_) {
    auto& [score, ranked] = tally;
    std::ranges::stable_sort(ranked, std::greater(), &Outcome::confidence);
    score.count_error /= scene_count_;
    score.ap50 = AveragePrecision(ranked, 0, score.objects);
    for (int threshold = 0; threshold < kThresholds; ++threshold)
      score.ap += AveragePrecision(ranked, threshold, score.objects) / kThresholds;
    scores[label] = score;
  }
  return scores;
}

DetectionMetrics::Score DetectionMetrics::Total() const {
  Score total{.count_error = 1.0 * count_error_ / std::max(1, scene_count_)};
  int classes = 0;
  for (const auto& [label, score] : Classes()) {
    total.objects += score.objects;
    total.right += score.right;
    total.false_alarms += score.false_alarms;
    total.ap50 += score.ap50;
    total.ap += score.ap;
    classes += int{score.objects > 0};
  }
  total.ap50 /= std::max(1, classes);
  total.ap /= std::max(1, classes);
  return total;
}

}  // namespace bocage
