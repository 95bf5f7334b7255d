#include "core/detection/alignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

#include "core/base/portable_math.h"

namespace bocage::detection {
namespace {

constexpr int kSpokes = 48;
constexpr int kSpokeLength = 10;
constexpr int kWheelSize = kSpokes * kSpokeLength;
constexpr double kSpokeAngle = 2 * std::numbers::pi / kSpokes;

// A cutout's levels along spokes from its centre, twice around, so that a turn is an offset.
using Wheel = std::array<uint8_t, 2 * kWheelSize>;

// A small square picture of it. The object is lighter than what is around it, however dark.
Picture Miniature(const Cutout& cutout) {
  constexpr int kSide = 32;
  const Octaves& planes = cutout.planes[cutout.planes.size() / 2];
  const double step = static_cast<double>(std::max(planes.width(), planes.height())) / kSide;
  Picture grey(kSide, kSide);
  Picture mask(kSide, kSide);
  planes.Warp({step, 0, 0, step}, grey);
  cutout.masks[0].Warp({step, 0, 0, step}, mask);
  for (size_t i = 0; i < grey.pixels.size(); ++i) {
    grey.pixels[i] = mask.pixels[i] * (64 + 3 * grey.pixels[i] / 4) / 255;
  }
  return grey;
}

// About the centre of its light, and as wide as that is spread, neither of which a turn changes.
Wheel WheelOf(const Cutout& cutout) {
  const Picture small = Miniature(cutout);
  double mass = 1e-9;
  double x = 0;
  double y = 0;
  double squares = 0;
  for (int v = 0; v < small.height; ++v) {
    for (int u = 0; u < small.width; ++u) {
      const double level = small.Row(v)[u];
      mass += level;
      x += level * u;
      y += level * v;
      squares += level * (u * u + v * v);
    }
  }
  x /= mass;
  y /= mass;
  const double reach = 1.8 * std::sqrt(std::max(0.0, squares / mass - x * x - y * y));
  Wheel wheel{};
  for (int i = 0; i < kWheelSize; ++i) {
    const int spoke = i / kSpokeLength;
    // Each sample stands for as much area.
    const double radius = reach * std::sqrt((i % kSpokeLength + 0.5) / kSpokeLength);
    const auto u = static_cast<int>(std::lround(x + radius * portable::Cos(spoke * kSpokeAngle)));
    const auto v = static_cast<int>(std::lround(y + radius * portable::Sin(spoke * kSpokeAngle)));
    if (u >= 0 && u < small.width && v >= 0 && v < small.height) wheel[i] = small.Row(v)[u];
  }
  std::copy_n(wheel.begin(), kWheelSize, wheel.begin() + kWheelSize);
  return wheel;
}

struct Fit {
  int difference = std::numeric_limits<int>::max();
  int spokes = 0;  // By which to turn.
};

// Tries turns of fewer spokes than `choices`.
Fit BestTurn(const Wheel& moving, const Wheel& still, int choices) {
  Fit best;
  for (int spokes = 0; spokes < choices; ++spokes) {
    int difference = 0;
    for (int i = 0; i < kWheelSize; ++i) {
      difference += std::abs(moving[i] - still[i + spokes * kSpokeLength]);
    }
    if (difference < best.difference) best = {difference, spokes};
  }
  return best;
}

struct Agreement {
  std::vector<int> turns;  // In spokes, for each wheel.
  int64_t difference = 0;  // That is left between each and its leader, in all.
};

// Views from far apart have little in common, so each follows the one most like it, as a spanning
// tree grows.
Agreement Agree(std::span<const Wheel> wheels, int choices) {
  std::vector<int> turns(wheels.size());
  int64_t difference = 0;
  std::vector<Fit> fits(wheels.size());
  std::vector<int> waiting(wheels.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  while (!waiting.empty()) {
    const auto next =
        std::ranges::min_element(waiting, {}, [&](int i) { return fits[i].difference; });
    const int leader = *next;
    waiting.erase(next);
    if (leader != 0) difference += fits[leader].difference;
    for (const int i : waiting) {
      const Fit fit = BestTurn(wheels[i], wheels[leader], choices);
      if (fit.difference >= fits[i].difference) continue;
      fits[i] = fit;
      turns[i] = (turns[leader] + fit.spokes) % kSpokes;
    }
  }
  return {turns, difference};
}

}  // namespace

void Align(std::span<Cutout* const> cutouts) {
  std::vector<Wheel> wheels(cutouts.size());
  std::ranges::transform(cutouts, wheels.begin(), [](const Cutout* one) { return WheelOf(*one); });
  const Agreement turned = Agree(wheels, kSpokes);
  const Agreement still = Agree(wheels, 1);
  // If turns gain little, the pictures were taken upright, and the turns are mistakes.
  const std::vector<int>& turns =
      (turned.difference < 7 * still.difference / 10 ? turned : still).turns;
  const auto angle = [&](size_t i, int shared) {
    return (turns[i] + shared) % kSpokes * kSpokeAngle;
  };

  // All then turn together, to fill their frames best. A rod that lies aslant is mostly background.
  std::array<double, kSpokes / 4> areas{};
  for (int shared = 0; shared < std::ssize(areas); ++shared) {
    for (size_t i = 0; i < cutouts.size(); ++i) {
      areas[shared] += cutouts[i]->FrameAt(Affine::Turning(angle(i, shared))).area();
    }
  }
  const auto shared = static_cast<int>(std::ranges::min_element(areas) - areas.begin());
  for (size_t i = 0; i < cutouts.size(); ++i) cutouts[i]->angle = angle(i, shared);
}

}  // namespace bocage::detection
