#include "core/learners/rcnn/calibration.h"

#include <algorithm>
#include <cmath>

#include "core/base/portable_math.h"
#include "core/learners/rcnn/boxes.h"

namespace bocage::rcnn {
namespace {

constexpr float kMinSlope = 0.2F;
constexpr float kMaxSlope = 5;
constexpr float kMaxIntercept = 20;

}  // namespace

Calibration Calibration::Fit(std::span<const Sample> samples) {
  constexpr int kIterations = 40;
  constexpr double kSlopePrior = 8;
  constexpr double kInterceptPrior = 1;
  Calibration fit;
  // Newton's method, with bounded steps.
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    double by_slope = kSlopePrior * (fit.slope - 1);
    double by_intercept = kInterceptPrior * fit.intercept;
    double xx = kSlopePrior;
    double xy = 0;
    double yy = kInterceptPrior;
    for (const auto& [confidence, is_right, weight] : samples) {
      const double x = Logit(confidence);
      const double predicted = fit.Apply(confidence);
      const double error = weight * (predicted - (is_right ? 1 : 0));
      const double curvature = weight * predicted * (1 - predicted);
      by_slope += error * x;
      by_intercept += error;
      xx += curvature * x * x;
      xy += curvature * x;
      yy += curvature;
    }
    const auto step = [&](double numerator, float limit) {
      return Bounded(static_cast<float>(numerator / (xx * yy - xy * xy)), limit);
    };
    fit = {
        std::clamp(fit.slope - step(yy * by_slope - xy * by_intercept, 0.1F), kMinSlope, kMaxSlope),
        Bounded(fit.intercept - step(xx * by_intercept - xy * by_slope, 0.3F), kMaxIntercept)};
  }
  return fit;
}

float Calibration::Apply(float confidence, float odds_divisor) const {
  return Sigmoid(slope * Logit(confidence) + intercept -
                 static_cast<float>(portable::Log(odds_divisor)));
}

Calibration Calibration::Read(ByteReader& reader) {
  const Calibration read = {reader.Get<float>(), reader.Get<float>()};
  reader.Require(read.slope >= kMinSlope && read.slope <= kMaxSlope &&
                 std::abs(read.intercept) <= kMaxIntercept);
  return read;
}

}  // namespace bocage::rcnn
