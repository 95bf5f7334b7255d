// Judges proposals: a grove that names what a window shows, and says how its frame is off.
#pragma once

#include <array>
#include <span>

#include "core/detection/turn.h"
#include "core/detection/weights.h"
#include "core/forest/anchored/walker.h"

namespace bocage::detection {

// What the checkers look at for a frame. It is stretched to a square, but only so far.
Frame WindowOn(const Frame& frame);

// What leads from a rough frame to each of an object's Frames: a change of x, y, width and height,
// in shares of the window's width and height.
using Correction = std::array<float, 8>;
Correction CorrectionFrom(const Frame& frame, const Frames& right);
Frames Corrected(const Frame& frame, const Correction& correction);

struct Checker {
  // Adds this checker's opinion of a view: a score for each class, and a correction.
  void Judge(const anchored::PooledView& view, anchored::Walker& walker, std::span<float> scores,
             Correction& correction) const;

  void Write(ByteWriter& writer) const;
  static Checker Read(ByteReader& reader, const anchored::Optics& optics, int class_count);

  anchored::Grove grove;
  Weights corrections;  // One for each leaf, which are summed as the grove's weights are.
};

}  // namespace bocage::detection
