#include "core/learning/reject_threshold.h"

#include <algorithm>
#include <cmath>

#include "core/learning/calibration.h"

namespace bocage {
namespace {

// The share of held-out examples that may be called unknown.
constexpr double kKnownTail = 0.04;
// Examples may be more alike than new pictures will be. So the threshold goes no higher than it
// takes to reject this share of them, were their own class not known.
constexpr double kStrangersRejected = 0.8;

float Quantile(std::vector<float>& values, double share) {
  const auto place = values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace

float Deviation(std::span<const float> values) {
  const auto count = static_cast<float>(values.size());
  float mean = 0;
  for (const float value : values) mean += value / count;
  float variance = 1e-6F;
  for (const float value : values) variance += (value - mean) * (value - mean) / count;
  return std::sqrt(variance);
}

RejectThreshold RejectThreshold::Fit(std::vector<float> known, std::vector<float> strangers) {
  if (known.empty()) return {};
  const float spread = Deviation(known);
  // The least of a few examples is no low bound for the next.
  const float allowance = 4 * spread / static_cast<float>(known.size());
  return {
      std::min(Quantile(known, kKnownTail) - allowance, Quantile(strangers, kStrangersRejected)),
      spread};
}

std::optional<float> RejectThreshold::FamiliarityOf(float score) const {
  if (spread == 0) return std::nullopt;
  return Familiarity(score, threshold, spread);
}

RejectThreshold RejectThreshold::Read(ByteReader& reader) {
  const RejectThreshold read = {reader.Get<float>(), reader.Get<float>()};
  reader.Require(std::abs(read.threshold) < 1e6F && read.spread >= 0 && read.spread < 1e6F);
  return read;
}

}  // namespace bocage
