// Contrast extrema that keep their place and size, so that they can be found again in a copy.
#pragma once

#include <vector>

#include "core/base/picture.h"
#include "core/copies/harmonics.h"

namespace bocage::copies {

// Sizes are shares of the square root of a picture's area, so resizing does not change them.
inline constexpr int kLevelsPerOctave = 6;
inline constexpr int kLevels = 15;

// How much larger a level's points are than those of level 0.
double SizeAt(int level);

struct Point {
  float x;  // As shares of the width and the height.
  float y;
  int level;
  Harmonics harmonics;
};

// A stored picture keeps few points, from the even levels. A query has many, from all levels, so
// that some fall on the stored ones however it was cropped.
enum class Density : uint8_t { kStored, kQuery };
inline constexpr int kMostStoredPoints = 128;

// A blank or tiny picture has none.
std::vector<Point> FindPoints(const Picture& grey, Density density);

}  // namespace bocage::copies
