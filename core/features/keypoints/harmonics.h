// Describes the disc around a blob by circular harmonics of its gradients, after Bursuc, Tolias and
// Jégou, "Kernel local descriptors with implicit rotation matching". Turning the disc only shifts
// their phases, so it is sampled once, whatever directions it is then seen from.
#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

#include "core/features/keypoints/scale_space.h"

namespace bocage::keypoints {

// The disc is cut into cells by rings and spokes, and the rings are pooled into a few bands.
inline constexpr int kRings = 6;
inline constexpr int kSpokes = 24;
inline constexpr int kBands = 3;

// A cell has these channels: its tone, its gradient's weight, and that weight times the cosine and
// the sine of 1, 2 and 3 times the angle from its spoke to its gradient.
inline constexpr int kGradientOrders = 3;
inline constexpr int kChannels = 2 + 2 * kGradientOrders;
inline constexpr int kSeries = kBands * kChannels;

// Each channel of each band is a Fourier series around the disc. Term 0 is the mean; terms 2k - 1
// and 2k go with the cosine and the sine of k times the angle.
inline constexpr int kOrders = 4;
inline constexpr int kTerms = 1 + 2 * kOrders;
using Harmonics = std::array<std::array<float, kSeries>, kTerms>;

// Whether a coefficient changes its sign in a mirror.
constexpr bool IsOdd(int term, int series) {
  const int channel = series % kChannels;
  return (term > 0 && term % 2 == 0) != (channel > 1 && channel % 2 == 1);
}

// A disc's radius, in sizes of its blob.
inline constexpr float kDiscRadius = 11;

using Direction = std::complex<float>;  // Of length 1.

struct DiscTables {
  static const DiscTables& Get();

  // The direction of a spoke's cells, with its angle multiplied by `order`.
  Direction Wave(int order, int spoke) const {
    return half_steps[2 * order * spoke % (2 * kSpokes)];
  }

  std::array<Direction, size_t{2} * kSpokes> half_steps;  // Rays lie at the odd ones.
  float bands[kRings][kBands];                            // How much of a ring goes to a band.
};

// In the histogram of directions, the weights of the bands and of the orders from 1.
inline constexpr std::array<float, kBands> kBandsInDirection = {1, 1, 0.3F};
inline constexpr std::array<float, kGradientOrders> kOrdersInDirection = {1, 1, 0.7F};

struct Disc {
  Harmonics harmonics;
  // A smooth histogram of its gradients' directions, with a bin for each spoke.
  std::array<float, kSpokes> directions;

  bool operator==(const Disc&) const = default;
};

inline constexpr size_t kDiscsAtOnce = 16;

// Takes at most kDiscsAtOnce blobs.
void MeasureDiscs(const ScaleSpace& space, std::span<const Blob> blobs, Disc* discs);

// Replaces `found` with the disc's main direction, and any others that are `min_share` as strong.
void FindDirections(const Disc& disc, float min_share, std::vector<Direction>& found);

// The harmonics of the disc, turned so that this direction points right.
Harmonics Turned(const Harmonics& harmonics, Direction direction);

}  // namespace bocage::keypoints
