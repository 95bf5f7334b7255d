// Binary descriptors: the signs of a fixed projection of a disc's harmonics.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/features/keypoints/harmonics.h"

namespace bocage::keypoints {

// The highest bits are the steadiest, so that a prefix can serve as a key.
using BinaryCode = uint64_t;
inline constexpr int kCodeBits = 64;

// The code of the same disc in a mirror: every other bit has an odd projection.
constexpr BinaryCode Mirrored(BinaryCode code) { return code ^ 0x5555'5555'5555'5555; }

// For each bit from the lowest, the log odds that another view of the disc has it set.
using BitOdds = std::array<float, kCodeBits>;

// Each harmonic has a weight in the 32 bits of its own parity. The last row is the even bits' bias.
inline constexpr int kProjectionRows = kTerms * kSeries + 1;
using Projection = std::array<std::array<float, kCodeBits / 2>, kProjectionRows>;

// The weights in whole steps. They were fitted to made-up pictures; see bench/fit_projection.cc.
inline constexpr float kProjectionSteps = 8;
using ProjectionTable = std::array<std::array<int16_t, kCodeBits / 2>, kProjectionRows>;
extern const ProjectionTable kProjectionTable;

BitOdds Project(const Harmonics& harmonics);

inline constexpr float kOddsPerWeight = 0.667F;

// A query's code, with a weight from 0 to 3 on each bit by how sure it is.
struct WeightedCode {
  static WeightedCode Of(const BitOdds& odds);
  // For a stored code, whose odds are not kept.
  static WeightedCode Of(BinaryCode code);

  int Distance(BinaryCode other) const {
    return std::popcount((code ^ other) & ones) + 2 * std::popcount((code ^ other) & twos);
  }
  // By how many standard deviations a distance is below that to a random code. At most 8.
  float Likeness(int distance) const { return mean - step * static_cast<float>(distance); }

  BinaryCode code;
  BinaryCode ones;  // The two binary digits of the weights.
  BinaryCode twos;
  float mean;
  float step;
};

struct LikeCode {
  bool operator==(const LikeCode&) const = default;

  uint32_t index;
  float likeness;
};

// Appends those of `codes`, from `begin` to `end`, whose likeness to `other` is above the least.
void ListLikeCodes(const WeightedCode* codes, uint32_t begin, uint32_t end, BinaryCode other,
                   float least, std::vector<LikeCode>& found);

}  // namespace bocage::keypoints
