#include "core/copies/probes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace bocage::copies {
namespace {

constexpr int kDoubtfulKeyBits = 1;
constexpr int kDoubtfulDetailBits = 6;

// The `count` bits from `first` to before `last` whose coefficients are the smallest.
SignCode Weakest(const Harmonics& harmonics, int first, int last, int count) {
  // Magnitudes sort as integers do, and the lowest bits, which name the coefficient, break ties.
  std::array<int32_t, kCodeBits> sizes;
  for (int i = first; i < last; ++i) {
    sizes[i] = (std::bit_cast<int32_t>(std::abs(harmonics[i])) & ~63) | i;
  }
  SignCode bits = 0;
  for (int i = first; i < last; ++i) {
    int smaller = 0;
    for (int j = first; j < last; ++j) smaller += static_cast<int>(sizes[j] < sizes[i]);
    bits |= static_cast<SignCode>(smaller < count) << i;
  }
  return bits;
}

void AddProbes(SignCode code, SignCode doubtful, Pose pose, std::vector<Probe>& probes) {
  const uint32_t trusted = DetailOf(doubtful) ^ ((1U << kDetailBits) - 1);
  // Steps through every subset of the key's doubtful bits.
  SignCode changed = 0;
  do {
    probes.push_back({DetailOf(code), trusted, KeyOf(code ^ changed), pose});
    changed = (changed - KeyOf(doubtful)) & KeyOf(doubtful);
  } while (changed != 0);
}

}  // namespace

std::vector<Probe> MakeProbes(std::span<const Point> points) {
  std::vector<Probe> probes;
  probes.reserve(points.size() * 3 * kSymmetries << kDoubtfulKeyBits);
  for (int8_t tilt = -1; tilt <= 1; ++tilt) {
    const Turner turn(tilt * kTiltStep);
    for (size_t point = 0; point < points.size(); ++point) {
      const Harmonics harmonics = turn(points[point].harmonics);
      SignCode code = SignsOf(harmonics);
      SignCode doubtful = Weakest(harmonics, 0, kKeyBits, kDoubtfulKeyBits) |
                          Weakest(harmonics, kKeyBits, kCodeBits, kDoubtfulDetailBits);
      for (uint8_t symmetry = 0; symmetry < kSymmetries; ++symmetry) {
        if (symmetry == kSymmetries / 2) code = Flipped(code);
        AddProbes(code, doubtful, {static_cast<uint16_t>(point), symmetry, tilt}, probes);
        code = QuarterTurned(code);
        doubtful = MovedByQuarterTurn(doubtful);
      }
    }
  }
  return probes;
}

}  // namespace bocage::copies
