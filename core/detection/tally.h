// Each leaf of the finder has a stamp: its vote, for or against, for an object's centre at each of
// the cell corners around its anchor.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/detection/level.h"

namespace bocage::detection {

inline constexpr int kStampSide = 12;
inline constexpr int kStampArea = kStampSide * kStampSide;

// A value for each cell corner of a level, and for all that its stamps reach beyond it.
template <typename T>
struct Tally {
  // Corner (0, 0) is the level's top left, and this many more lie above it and to its left.
  static constexpr int kBorder = kStampSide / 2 - 1;

  explicit Tally(const Level& level)
      : stride(level.columns + kStampSide - 1), values(stride * (level.rows + kStampSide - 1)) {}

  T& at(int x, int y) { return values[(y + kBorder) * stride + x + kBorder]; }
  const T& at(int x, int y) const { return values[(y + kBorder) * stride + x + kBorder]; }

  int stride;
  std::vector<T> values;
};

// Adds up the stamps of every cell's leaves. `stamps` has kStampArea weights for each leaf.
Tally<int32_t> CountVotes(const Level& level, const int8_t* stamps);
Tally<float> CountVotes(const Level& level, const float* stamps);

// The reverse: adds to each vote the change of its corner, times its leaf's rate.
void ChangeVotes(const Level& level, const Tally<float>& changes, std::span<const float> rates,
                 float* stamps);

}  // namespace bocage::detection
