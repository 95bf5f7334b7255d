#include "core/forest/anchored/calibration.h"

#include <algorithm>
#include <limits>

#include "core/base/portable_math.h"

namespace bocage::anchored {
namespace {

// The share of known images that may be called unknown, or may fail to win clearly.
constexpr double kTail = 0.02;
constexpr float kSolvedMargin = 0.25F;
// Held-out images may be near copies of others, and score higher than new ones will. So the bar
// goes at most this far from an even spread of scores towards a perfect one.
constexpr float kHighestBar = 0.6F;

template <typename Measure>
float TailQuantile(std::span<const Trial> trials, Measure measure) {
  std::vector<float> values(trials.size());
  std::ranges::transform(trials, values.begin(), measure);
  const auto quantile =
      values.begin() + static_cast<int>(kTail * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, quantile);
  return *quantile;
}

// The cross-entropy against labels that are each doubted by one part in the number of trials, so
// that a few clean wins cannot claim certainty (Platt's correction).
double Loss(std::span<const Trial> trials, double sharpness) {
  const double doubt = 1 / (static_cast<double>(trials.size()) + 2);
  double loss = 0;
  for (const auto& [label, scores] : trials) {
    const double top = std::ranges::max(scores);
    double total = 0;
    for (const float score : scores) total += portable::Exp(sharpness * (score - top));
    const double right = portable::Exp(sharpness * (scores[label] - top)) / total;
    // The floor keeps one mislabelled image from deciding the fit.
    constexpr double kFloor = 1e-6;
    loss -= (1 - doubt) * portable::Log(right + kFloor) + doubt * portable::Log(1 - right + kFloor);
  }
  return loss;
}

}  // namespace

int Winner(std::span<const float> scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

float Margin(std::span<const float> scores, int label) {
  float rival = std::numeric_limits<float>::lowest();
  for (int other = 0; other < std::ssize(scores); ++other) {
    if (other != label) rival = std::max(rival, scores[other]);
  }
  return scores[label] - rival;
}

bool IsSolved(std::span<const Trial> trials) {
  const auto margin = [](const Trial& trial) { return Margin(trial.scores, trial.label); };
  return !trials.empty() && TailQuantile(trials, margin) >= kSolvedMargin;
}

Calibration Calibration::Fit(std::span<const Trial> trials) {
  Calibration calibration;
  if (trials.empty()) return calibration;
  const auto top = [](const Trial& trial) { return std::ranges::max(trial.scores); };
  const float even = 1 / static_cast<float>(trials.front().scores.size());
  calibration.least_known = std::min(even + kHighestBar * (1 - even), TailQuantile(trials, top));
  // The loss falls, then rises.
  double least_loss = std::numeric_limits<double>::max();
  for (int step = 0; step < 48; ++step) {
    const double sharpness = portable::Exp(0.1 * step);
    const double loss = Loss(trials, sharpness);
    if (loss >= least_loss) break;
    least_loss = loss;
    calibration.sharpness = static_cast<float>(sharpness);
  }
  return calibration;
}

void Calibration::Apply(std::span<float> scores) const {
  const float top = std::ranges::max(scores);
  float total = 0;
  for (float& score : scores)
    total += score = static_cast<float>(portable::Exp(sharpness * (score - top)));
  for (float& score : scores) score /= total;
}

void Calibration::Write(ByteWriter& writer) const {
  writer.Put(sharpness);
  writer.Put(least_known);
}

Calibration Calibration::Read(ByteReader& reader) {
  const Calibration calibration{.sharpness = reader.Get<float>(),
                                .least_known = reader.Get<float>()};
  reader.Require(calibration.sharpness > 0 && calibration.sharpness < 1000 &&
                 calibration.least_known <= 1);
  return calibration;
}

}  // namespace bocage::anchored
