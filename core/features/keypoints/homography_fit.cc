#include "core/features/keypoints/homography_fit.h"

#include <opencv2/core.hpp>
#include <vector>

namespace bocage::keypoints {
namespace {

// Places are taken in units of this many stored pixels, from their middle.
constexpr double kUnit = 100;
// Standard deviations, in those units: of a place, and of what is expected of a view.
constexpr double kPlaceNoise = 0.02;
constexpr double kShear = 0.15;
constexpr double kPerspective = 0.05;

struct ScaledPair {
  Position from;
  Position to;  // Already taken back by the rough map.
  double weight;
};

// The direct linear transform, as a change from the identity, with a ridge.
Homography Solve(std::span<const ScaledPair> pairs) {
  constexpr double kLoose = 1e-6;
  constexpr double kOfShear = kPlaceNoise * kPlaceNoise / (kShear * kShear);
  constexpr double kOfPerspective = kPlaceNoise * kPlaceNoise / (kPerspective * kPerspective);
  using Vector = cv::Vec<double, 8>;
  auto left = cv::Matx<double, 8, 8>::diag({kOfShear / 4, kOfShear / 4, kOfShear, kOfShear, kLoose,
                                            kLoose, kOfPerspective, kOfPerspective});
  Vector right;
  for (const auto& [from, to, weight] : pairs) {
    const double u = from.real();
    const double v = from.imag();
    const Vector across(u, -v, u, v, 1, 0, -u * to.real(), -v * to.real());
    const Vector down(v, u, -v, u, 0, 1, -u * to.imag(), -v * to.imag());
    for (int i = 0; i < 8; ++i) {
      const double a = weight * across[i];
      const double d = weight * down[i];
      for (int j = 0; j < 8; ++j) left(i, j) += a * across[j] + d * down[j];
      right[i] += a * (to.real() - u) + d * (to.imag() - v);
    }
  }
  const Vector p = left.solve(right, cv::DECOMP_CHOLESKY);
  return {1 + p[0] + p[2], p[3] - p[1], p[4], p[3] + p[1], 1 + p[0] - p[2], p[5], p[6], p[7]};
}

}  // namespace

Homography FitHomography(std::span<const Correspondence> pairs, const Homography& rough,
                         Position& centre) {
  constexpr int kReweightings = 3;
  const Homography from_units = Homography::Similarity(kUnit, centre);
  const Homography back = (rough * from_units).Inverse();
  std::vector<ScaledPair> scaled;
  scaled.reserve(pairs.size());
  for (const Correspondence& pair : pairs) {
    scaled.push_back({(pair.stored - centre) / kUnit, back(pair.query), pair.weight});
  }
  Homography change;
  for (int step = 0; step < kReweightings; ++step) {
    change = Solve(scaled);
    // Cauchy's weights let go of the pairs that the others do not bear out.
    for (size_t i = 0; i < scaled.size(); ++i) {
      const double error =
          SquaredLength(change(scaled[i].from) - scaled[i].to) / (kPlaceNoise * kPlaceNoise);
      scaled[i].weight = pairs[i].weight / (1 + error / 1.5);
    }
  }
  Position sum = 0;
  double total = 0;
  for (const ScaledPair& pair : scaled) {
    sum += pair.weight * pair.from;
    total += pair.weight;
  }
  if (total > 0) centre = from_units(sum / total);
  return rough * from_units * change * from_units.Inverse();
}

}  // namespace bocage::keypoints
