#include "core/forest/anchored/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>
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

// Returns the top score.
float Lift(std::span<float> scores, std::span<const float> lifts) {
  std::ranges::transform(scores, lifts, scores.begin(), std::plus());
  return std::ranges::max(scores);
}

// The cross-entropy against labels that are each doubted by one part in the number of trials, so
// that a few clean wins cannot claim certainty (Platt's correction). Each class has a weight.
double Loss(std::span<const Trial> trials, const Calibration& calibration,
            std::span<const double> weights) {
  // This keeps one mislabelled image from deciding the fit.
  constexpr double kFloor = 1e-6;
  const double doubt = 1 / (static_cast<double>(trials.size()) + 2);
  double loss = 0;
  for (Trial trial : trials) {
    calibration.Apply(trial.scores);
    const double right = trial.scores[trial.label];
    loss -= weights[trial.label] * ((1 - doubt) * portable::Log(right + kFloor) +
                                    doubt * portable::Log(1 - right + kFloor));
  }
  return loss;
}

// Makes changes 0, 1, 2... to the calibration for as long as they lower the loss.
template <typename Change>
void Descend(std::span<const Trial> trials, std::span<const double> weights, Change change,
             Calibration& calibration) {
  constexpr int kMostSteps = 48;
  double least_loss = std::numeric_limits<double>::max();
  Calibration next = calibration;
  for (int step = 0; step < kMostSteps; ++step) {
    change(step, next);
    const double loss = Loss(trials, next, weights);
    if (loss >= least_loss) return;
    least_loss = loss;
    calibration = next;
  }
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

Calibration Calibration::Fit(std::span<const Trial> trials, std::span<const int> class_sizes) {
  constexpr size_t kMostScores = 500'000;
  const size_t classes = class_sizes.size();
  Calibration calibration{.lifts = std::vector<float>(classes)};
  if (trials.empty()) return calibration;
  trials = trials.first(std::min(trials.size(), kMostScores / classes));

  const auto sharpen = [](int step, Calibration& next) {
    next.sharpness = static_cast<float>(portable::Exp(0.1 * step));
  };
  const auto lift = [&](int step, Calibration& next) {
    const double of_largest = 1 / std::sqrt(std::ranges::max(class_sizes));
    std::ranges::transform(class_sizes, next.lifts.begin(), [&](int size) {
      return static_cast<float>(0.05 * step * (1 / std::sqrt(size) - of_largest));
    });
  };
  // Lifts are fitted as if all classes were equally common, as the views were dealt.
  const std::vector<double> by_image(classes, 1);
  std::vector<double> by_class(classes);
  std::ranges::transform(class_sizes, by_class.begin(), [](int size) { return 1.0 / size; });
  Descend(trials, by_image, sharpen, calibration);
  Descend(trials, by_class, lift, calibration);
  Descend(trials, by_class, sharpen, calibration);

  const auto top = [&](Trial trial) { return Lift(trial.scores, calibration.lifts); };
  const float even = 1 / static_cast<float>(classes);
  calibration.least_known = std::min(even + kHighestBar * (1 - even), TailQuantile(trials, top));
  return calibration;
}

bool Calibration::Apply(std::span<float> scores) const {
  const float top = Lift(scores, lifts);
  float total = 0;
  for (float& score : scores) {
    score = static_cast<float>(portable::Exp(sharpness * (score - top)));
    total += score;
  }
  for (float& score : scores) score /= total;
  return top < least_known;
}

void Calibration::Write(ByteWriter& writer) const {
  writer.PutVector(lifts);
  writer.Put(sharpness);
  writer.Put(least_known);
}

Calibration Calibration::Read(ByteReader& reader, int class_count) {
  Calibration read{.lifts = reader.GetVector<float>(),
                   .sharpness = reader.Get<float>(),
                   .least_known = reader.Get<float>()};
  reader.Require(std::ssize(read.lifts) == class_count);
  for (const float lift : read.lifts) reader.Require(lift >= 0 && lift < 10);
  reader.Require(read.sharpness > 0 && read.sharpness < 1000 && read.least_known <= 1);
  return read;
}

}  // namespace bocage::anchored
