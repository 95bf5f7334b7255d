#include "core/detection/odds.h"

#include <algorithm>

#include "core/base/portable_math.h"

namespace bocage::detection {
namespace {

// Staged scenes are crowded. In real ones, there are this many times more false alarms an object.
constexpr double kFalseAlarmWeight = 4.0;

// The bounds keep a task that is solved, or hopeless, from giving wild odds.
constexpr float kLeastSlope = 4;
constexpr float kMostSlope = 30;
constexpr float kLeastEvenMerit = 0.3F;
constexpr float kMostEvenMerit = 1.2F;

double Loss(std::span<const Trial> trials, const Odds& odds) {
  constexpr double kFloor = 1e-4;
  double loss = 0;
  for (const auto [merit, outcome] : trials) {
    const double confidence = odds.Confidence(merit);
    loss -=
        (outcome == Trial::Outcome::kFalseAlarm ? kFalseAlarmWeight : 1) *
        portable::Log(kFloor + (outcome == Trial::Outcome::kRight ? confidence : 1 - confidence));
  }
  return loss;
}

}  // namespace

float Merit(float score, float support) { return score + std::min(support, 1.0F) / 4; }

Odds Odds::Fit(std::span<const Trial> trials) {
  Odds best;
  double least_loss = Loss(trials, best);
  // Walks downhill along each of the two in turn, in ever smaller steps.
  for (const float stride : {0.16F, 0.08F, 0.04F, 0.02F, 0.01F, 0.005F}) {
    for (const Odds step : {Odds{0, 1}, Odds{0, -1}, Odds{kMostSlope, 0}, Odds{-kMostSlope, 0}}) {
      while (true) {
        const Odds next = {std::clamp(best.slope + stride * step.slope, kLeastSlope, kMostSlope),
                           std::clamp(best.even_merit + stride * step.even_merit, kLeastEvenMerit,
                                      kMostEvenMerit)};
        const double loss = Loss(trials, next);
        if (loss >= least_loss) break;
        least_loss = loss;
        best = next;
      }
    }
  }
  return best;
}

float Odds::Confidence(float merit, double rarity) const {
  const double against = std::clamp(slope * (even_merit - merit), -50.0F, 50.0F);
  return static_cast<float>(1 / (1 + rarity * portable::Exp(against)));
}

void Odds::Write(ByteWriter& writer) const {
  writer.Put(slope);
  writer.Put(even_merit);
}

Odds Odds::Read(ByteReader& reader) {
  const Odds odds = {.slope = reader.Get<float>(), .even_merit = reader.Get<float>()};
  reader.Require(odds.slope > 0 && odds.slope < 1000 && odds.even_merit > -10 &&
                 odds.even_merit < 10);
  return odds;
}

}  // namespace bocage::detection
