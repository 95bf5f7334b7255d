#include "core/learners/backbone/fusion.h"

#include <utility>

#include "core/base/portable_math.h"

namespace bocage::backbone {
namespace {

// Keeps either side from ruling a class out for good.
constexpr double kMinConfidence = 1e-6;

// At this weight the two count about equally.
constexpr float kEvenWeight = 0.08F;
constexpr float kWeightStep = 1.5F;
constexpr int kMaxWeightSteps = 5;

}  // namespace

Fusion Fusion::Fit(std::span<const Sample> samples, std::span<const int> class_sizes) {
  // A smaller gain, summed over the samples, is likely to be chance.
  constexpr double kMinGain = 0.2;
  Fusion best;
  best.forest_weight_ = kEvenWeight;
  double min_loss = best.Calibrate(samples, class_sizes);
  for (const float step : {kWeightStep, 1 / kWeightStep}) {
    for (int steps = 0; steps < kMaxWeightSteps; ++steps) {
      Fusion next = best;
      next.forest_weight_ *= step;
      const double loss = next.Calibrate(samples, class_sizes);
      if (loss > min_loss - kMinGain) break;
      best = std::move(next);
      min_loss = loss;
    }
    if (best.forest_weight_ != kEvenWeight) break;
  }
  best.FitSureConfidence(samples);
  return best;
}

double Fusion::Calibrate(std::span<const Sample> samples, std::span<const int> class_sizes) {
  std::vector<OutOfFoldScore> joined;
  joined.reserve(samples.size());
  for (const auto& [label, by_forest, scores] : samples) {
    joined.push_back({label, {scores.begin(), scores.end()}});
    AddForest(by_forest, joined.back().scores);
  }
  calibration_ = Calibration::Fit(joined, class_sizes);
  double loss = 0;
  for (auto& [label, scores] : joined) {
    calibration_.Apply(scores);
    loss -= portable::Log(scores[label] + kMinConfidence);
  }
  return loss;
}

// The lowest confidence at which skipping the network loses next to no held-out answer.
void Fusion::FitSureConfidence(std::span<const Sample> samples) {
  constexpr double kMaxLostShare = 0.002;
  // Fewer cannot show that the forest is right when it is sure.
  constexpr size_t kMinSamples = 50;
  if (samples.size() < kMinSamples) return;
  std::vector<int> gains;  // From the backbone.
  gains.reserve(samples.size());
  for (const auto& [label, by_forest, scores] : samples) {
    gains.push_back(int{ArgMax(Join(by_forest, {scores.begin(), scores.end()})) == label} -
                    int{ArgMax(by_forest) == label});
  }
  for (const float confidence : {0.995F, 0.98F, 0.95F, 0.9F}) {
    int lost = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
      if (std::ranges::max(samples[i].by_forest) >= confidence) lost += gains[i];
    }
    if (lost > kMaxLostShare * static_cast<double>(samples.size())) return;
    sure_confidence_ = confidence;
  }
}

void Fusion::AddForest(std::span<const float> by_forest, std::span<float> scores) const {
  for (size_t i = 0; i < scores.size(); ++i)
    scores[i] += forest_weight_ * static_cast<float>(portable::Log(by_forest[i] + kMinConfidence));
}

std::vector<float> Fusion::Join(std::span<const float> by_forest, std::vector<float> scores) const {
  AddForest(by_forest, scores);
  calibration_.Apply(scores);
  return scores;
}

float Fusion::forest_share() const { return forest_weight_ / (forest_weight_ + kEvenWeight); }

Fusion Fusion::Read(ByteReader& reader, int class_count) {
  Fusion read;
  read.forest_weight_ = reader.Get<float>();
  read.calibration_ = Calibration::Read(reader, class_count);
  read.sure_confidence_ = reader.Get<float>();
  reader.Require(read.forest_weight_ >= 0 && read.forest_weight_ <= 1);
  return read;
}

}  // namespace bocage::backbone
