#include "core/features/keypoints/colour_distance.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace bocage::keypoints {
namespace {

// The logarithms of red and of blue over green, in a few pixels.
std::optional<Position> ChromaticityAt(const Picture& picture, Position p) {
  constexpr int kSide = 3;
  constexpr int kDark = 24 * kSide * kSide;  // Black has no colour, whatever its noise says.
  if (!(p.real() >= 1 && p.imag() >= 1 && p.real() < picture.width - 1 &&
        p.imag() < picture.height - 1)) {
    return std::nullopt;
  }
  int sums[3] = {kDark, kDark, kDark};
  for (int y = 0; y < kSide; ++y) {
    const uint8_t* row = picture.Row(static_cast<int>(p.imag()) + y - 1) +
                         3 * (static_cast<ptrdiff_t>(p.real()) - 1);
    for (int i = 0; i < 3 * kSide; ++i) sums[i % 3] += row[i];
  }
  return Position(std::log(1.0 * sums[0] / sums[1]), std::log(1.0 * sums[2] / sums[1]));
}

}  // namespace

double ColourDistance(const Picture& stored, const Homography& map, const Picture& query) {
  constexpr int kSamplesAcross = 24;
  constexpr double kCastWeight = 0.03;
  const CommonRegion common = CommonRegion::Of(SizeOf(stored), map, SizeOf(query));
  if (stored.channels == 1 || query.channels == 1) return kUsualColourDistance;
  Position mean_a = 0;
  Position mean_b = 0;
  double aa = 0;
  double ab = 0;
  double bb = 0;
  double count = 0;
  for (int row = 0; row < kSamplesAcross; ++row) {
    for (int column = 0; column < kSamplesAcross; ++column) {
      const Box& box = common.bounds;
      const Position p((box.left() + box.width * (column + 0.5) / kSamplesAcross) * stored.width,
                       (box.top() + box.height * (row + 0.5) / kSamplesAcross) * stored.height);
      const std::optional<Position> a = ChromaticityAt(stored, p);
      const std::optional<Position> b = ChromaticityAt(query, map(p));
      if (!a || !b) continue;
      mean_a += *a;
      mean_b += *b;
      aa += SquaredLength(*a);
      ab += (*a * std::conj(*b)).real();
      bb += SquaredLength(*b);
      ++count;
    }
  }
  if (count == 0) return kUsualColourDistance;
  mean_a /= count;
  mean_b /= count;
  aa = aa / count - SquaredLength(mean_a);
  ab = ab / count - (mean_a * std::conj(mean_b)).real();
  bb = bb / count - SquaredLength(mean_b);
  // Cameras differ in saturation.
  const double gain = std::sqrt(std::clamp((bb + 1e-4) / (aa + 1e-4), 0.5, 2.0));
  return std::sqrt(std::max(0.0, gain * aa - 2 * ab + bb / gain) +
                   kCastWeight * SquaredLength(mean_a - mean_b));
}

}  // namespace bocage::keypoints
