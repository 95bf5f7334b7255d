#include "core/learning/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/base/portable_math.h"

namespace bocage {
namespace {

// The share of known images that may be called unknown, or may fail to win clearly.
constexpr double kTail = 0.02;
constexpr float kSolvedMargin = 0.25F;
// Held-out images may be near copies of others, and score higher than new ones will. So the reject
// threshold goes at most this far from uniform scores towards a perfect one.
constexpr float kMaxRejectThreshold = 0.6F;
// Among few classes a stranger is often like one of them, so the limit is higher by this over their
// number.
constexpr float kFewClassesRise = 0.2F;
constexpr float kTopScoreSpread = 0.15F;

template <typename Measure>
float TailQuantile(std::span<const OutOfFoldScore> held_out, Measure measure) {
  std::vector<float> values(held_out.size());
  std::ranges::transform(held_out, values.begin(), measure);
  const auto quantile =
      values.begin() + static_cast<int>(kTail * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, quantile);
  return *quantile;
}

// Adds each class's bias, and returns the top score.
float AddBias(std::span<float> scores, std::span<const float> class_bias) {
  std::ranges::transform(scores, class_bias, scores.begin(), std::plus());
  return std::ranges::max(scores);
}

// The cross-entropy, weighted by class, with Platt's label smoothing so that a few correct answers
// cannot claim certainty.
double Loss(std::span<const OutOfFoldScore> held_out, const Calibration& calibration,
            std::span<const double> weights) {
  // This keeps one mislabelled image from deciding the fit.
  constexpr double kFloor = 1e-6;
  const double smoothing = 1 / (static_cast<double>(held_out.size()) + 2);
  double loss = 0;
  for (OutOfFoldScore image : held_out) {
    calibration.Apply(image.scores);
    const double right = image.scores[image.label];
    loss -= weights[image.label] * ((1 - smoothing) * portable::Log(right + kFloor) +
                                    smoothing * portable::Log(1 - right + kFloor));
  }
  return loss;
}

// A line search: applies steps 0, 1, 2... of `change` for as long as they lower the loss.
template <typename Change>
void LineSearch(std::span<const OutOfFoldScore> held_out, std::span<const double> weights,
                Change change, Calibration& calibration) {
  constexpr int kMaxSteps = 48;
  double min_loss = std::numeric_limits<double>::max();
  Calibration next = calibration;
  for (int step = 0; step < kMaxSteps; ++step) {
    change(step, next);
    const double loss = Loss(held_out, next, weights);
    if (loss >= min_loss) return;
    min_loss = loss;
    calibration = next;
  }
}

}  // namespace

int ArgMax(std::span<const float> scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

float Margin(std::span<const float> scores, int label) {
  float runner_up = std::numeric_limits<float>::lowest();
  for (int other = 0; other < std::ssize(scores); ++other) {
    if (other != label) runner_up = std::max(runner_up, scores[other]);
  }
  return scores[label] - runner_up;
}

bool IsSolved(std::span<const OutOfFoldScore> held_out) {
  const auto margin = [](const OutOfFoldScore& image) { return Margin(image.scores, image.label); };
  return !held_out.empty() && TailQuantile(held_out, margin) >= kSolvedMargin;
}

double SoftError(std::span<const OutOfFoldScore> held_out) {
  const auto count = static_cast<double>(held_out.size());
  std::vector<double> margins;
  double variance = 1e-12;
  for (const OutOfFoldScore& image : held_out) {
    margins.push_back(Margin(image.scores, image.label));
    variance += margins.back() * margins.back() / count;
  }
  double error = 0;
  for (const double margin : margins)
    error += 1 / (1 + portable::Exp(std::min(50.0, 6 * margin / std::sqrt(variance)))) / count;
  return error;
}

float Familiarity(float score, float threshold, float spread) {
  const float lead = std::clamp((score - threshold) / spread, -1000.0F, 1000.0F);
  return 0.5F + 0.5F * lead / (1 + std::abs(lead));
}

Calibration Calibration::Fit(std::span<const OutOfFoldScore> held_out,
                             std::span<const int> class_sizes) {
  constexpr size_t kMaxScores = 500'000;
  const size_t classes = class_sizes.size();
  Calibration calibration{.class_bias = std::vector<float>(classes)};
  if (held_out.empty()) return calibration;
  held_out = held_out.first(std::min(held_out.size(), kMaxScores / classes));

  const auto set_temperature = [](int step, Calibration& next) {
    next.inverse_temperature = static_cast<float>(portable::Exp(0.1 * step));
  };
  const auto set_bias = [&](int step, Calibration& next) {
    const double of_largest = 1 / std::sqrt(std::ranges::max(class_sizes));
    std::ranges::transform(class_sizes, next.class_bias.begin(), [&](int size) {
      return static_cast<float>(0.05 * step * (1 / std::sqrt(size) - of_largest));
    });
  };
  // Biases are fitted as if all classes were equally common, as they are in the training views.
  const std::vector<double> by_image(classes, 1);
  std::vector<double> by_class(classes);
  std::ranges::transform(class_sizes, by_class.begin(), [](int size) { return 1.0 / size; });
  LineSearch(held_out, by_image, set_temperature, calibration);
  LineSearch(held_out, by_class, set_bias, calibration);
  LineSearch(held_out, by_class, set_temperature, calibration);

  const auto top = [&](OutOfFoldScore image) {
    return AddBias(image.scores, calibration.class_bias);
  };
  const float even = 1 / static_cast<float>(classes);
  calibration.reject_threshold =
      std::min(even + (kMaxRejectThreshold + kFewClassesRise * even) * (1 - even),
               TailQuantile(held_out, top));
  return calibration;
}

float Calibration::Apply(std::span<float> scores) const {
  const float top = AddBias(scores, class_bias);
  float total = 0;
  for (float& score : scores) {
    score = static_cast<float>(portable::Exp(inverse_temperature * (score - top)));
    total += score;
  }
  for (float& score : scores) score /= total;
  return Familiarity(top, reject_threshold, kTopScoreSpread);
}

Calibration Calibration::Read(ByteReader& reader, int class_count) {
  Calibration read{.class_bias = reader.GetVector<float>(),
                   .inverse_temperature = reader.Get<float>(),
                   .reject_threshold = reader.Get<float>()};
  reader.Require(std::ssize(read.class_bias) == class_count);
  for (const float bias : read.class_bias) reader.Require(bias >= 0 && bias < 10);
  reader.Require(read.inverse_temperature > 0 && read.inverse_temperature < 1000 &&
                 read.reject_threshold <= 1);
  return read;
}

}  // namespace bocage
