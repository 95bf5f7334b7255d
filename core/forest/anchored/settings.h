// The anchored forest's sizes. docs/methods/anchored-forest.md tells how the parts fit.
#pragma once

#include <cstdint>

#include "core/base/bytes.h"

namespace bocage::anchored {

// A round is five groves, each of which holds out another fifth of the training images.
inline constexpr int kFolds = 5;
inline constexpr int kMostTrees = 32;  // In a grove.
inline constexpr int kMostLeaves = 1024;

// Views are refitted this many at a time, and a round's first chunk is shared by its groves.
inline constexpr int kChunk = 10000;

// The share of a picture's width and height that a close round looks at.
inline constexpr double kCloseZoom = 0.7;

// What a trained forest needs to know to look at a picture as it was trained to.
struct Optics {
  static constexpr int kSmallSide = 64;
  static constexpr int kLargeSide = 128;

  // Odd rounds look closely, unless the pictures are too small to have detail.
  bool IsClose(int round) const { return round % 2 == 1 && side == kLargeSide; }

  void Write(ByteWriter& writer) const;
  static Optics Read(ByteReader& reader);

  bool operator==(const Optics&) const = default;

  int side = kLargeSide;  // Of a view, in pixels.
  bool colour = false;
};

// All that settings may depend on.
struct TrainingSet {
  int images = 0;
  int classes = 0;
  int median_side = 0;  // The longer side of the middle picture by size.
  bool colour = false;  // Whether any picture has some.
};

struct Settings {
  static Settings For(const TrainingSet& set);

  Optics optics;
  int reach = 0;        // How far from its anchor a query may look, in cells.
  int views = 0;        // In the first round.
  int later_views = 0;  // In each of the others.
  int leaves = 0;       // In a tree, at most.
  int epochs = 0;       // Of refitting, on each chunk.
  int most_rounds = 0;  // If the first does not solve the task.
  // The share of views that are varied only slightly. With many images a class, their own variety
  // is the better teacher.
  double mild_share = 0;
  // Whether a score past its target counts as no error. That fits closer, and takes many images.
  bool forgives_overshoot = false;
};

}  // namespace bocage::anchored
