#include "core/learning/mislabelled.h"

#include <algorithm>
#include <array>

#include "core/base/portable_math.h"

namespace bocage {
namespace {

// The chance of one class, once all are raised to a power.
double Sharpened(std::span<const float> confidences, int label, double power) {
  const auto raised = [power](double confidence) {
    return portable::Exp(power * portable::Log(confidence + 1e-20));
  };
  double total = 0;
  for (const float confidence : confidences) total += raised(confidence);
  return raised(confidences[label]) / total;
}

// Confidences were fitted to the labels, so wrong labels have made them timid. This is the power
// that fits best if some labels are taken to be random.
double FitPower(std::span<const int> labels, std::span<const std::vector<float>> confidences) {
  constexpr std::array kNoisyShares = {0.05, 0.1, 0.2};
  constexpr size_t kMaxScores = 200'000;
  const size_t classes = confidences.front().size();
  const auto likelihood = [&](double power) {
    std::array<double, kNoisyShares.size()> sums{};
    for (size_t i = 0; i < std::min(labels.size(), kMaxScores / classes); ++i) {
      const double own = Sharpened(confidences[i], labels[i], power);
      for (size_t j = 0; j < sums.size(); ++j)
        sums[j] += portable::Log(own + kNoisyShares[j] * (1 / static_cast<double>(classes) - own));
    }
    return std::ranges::max(sums);
  };
  double best_power = 1;
  double best = likelihood(best_power);
  for (const double power : {1.15, 1.3, 1.5, 1.75, 2.0, 2.5}) {
    const double next = likelihood(power);
    if (next <= best) break;
    best = next;
    best_power = power;
  }
  return best_power;
}

}  // namespace

std::vector<bool> FindMislabelled(std::span<const int> labels,
                                  std::span<const std::vector<float>> confidences) {
  constexpr float kMinOtherConfidence = 0.8F;
  // A hard image gets middling confidence in its own label; a mislabelled one gets next to none.
  // Among many classes every wrong label is unlikely, so this is shared among them.
  constexpr double kMaxOwnChance = 0.015;
  std::vector<bool> mislabelled(labels.size());
  if (labels.empty()) return mislabelled;
  const double power = FitPower(labels, confidences);
  const double limit = kMaxOwnChance / static_cast<double>(confidences.front().size() - 1);
  for (size_t i = 0; i < labels.size(); ++i) {
    mislabelled[i] = std::ranges::max(confidences[i]) >= kMinOtherConfidence &&
                     Sharpened(confidences[i], labels[i], power) <= limit;
  }
  return mislabelled;
}

}  // namespace bocage
