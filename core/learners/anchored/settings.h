// The anchored forest's sizes. docs/methods/anchored-forest.md tells how the parts fit.
#pragma once

#include <cstdint>

#include "core/base/bytes.h"
#include "core/learning/dataset.h"
#include "core/learning/sampling.h"

namespace bocage::anchored {

inline constexpr int kMaxTrees = 32;  // In a grove.
inline constexpr int kMaxLeaves = 1024;

// The share of a picture's width and height in a view of a close round.
inline constexpr double kCloseZoom = 0.7;

// The size and colour of the views that a forest takes.
struct InputSpec {
  static constexpr int kSmallSide = 64;
  static constexpr int kLargeSide = 128;

  // Odd rounds use zoomed crops, unless the pictures are too small to have detail.
  bool IsClose(int round) const { return round % 2 == 1 && side == kLargeSide; }

  void Write(ByteWriter& writer) const { writer.Put(static_cast<uint8_t>(side), uint8_t{colour}); }
  static InputSpec Read(ByteReader& reader);

  bool operator==(const InputSpec&) const = default;

  int side = kLargeSide;  // Of a view, in pixels.
  bool colour = false;
};

// Training goes in rounds of kFolds groves, each of which holds out one fold.
struct Settings {
  static Settings For(const Dataset::Summary& set);

  InputSpec spec;
  int reach = 0;        // How far from its anchor a query may look, in cells.
  int views = 0;        // In the first round.
  int later_views = 0;  // In each of the others.
  int leaves = 0;       // In a tree, at most.
  int epochs = 0;       // Of refitting, on each chunk.
  int max_rounds = 0;   // If the first does not solve the task.
  bool fisher = false;  // Whether a classifier of Fisher vectors then joins the trees.
  // The share of views that are only mildly augmented. Classes with many images need less
  // augmentation.
  double mild_share = 0;
  // Whether a score beyond its target is no error. That fits more closely, but needs many images.
  bool hinge_loss = false;
};

}  // namespace bocage::anchored
