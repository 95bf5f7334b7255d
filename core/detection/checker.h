// Judges proposals: a grove that names what a window shows, and says how its frame is off.
#pragma once

#include <array>
#include <span>

#include "core/detection/frame.h"
#include "core/detection/weights.h"
#include "core/forest/anchored/walker.h"

namespace bocage::detection {

// What the checkers look at for a frame. It is stretched to a square, but only so far.
Frame WindowOn(const Frame& frame);

// A change to a frame's x, y, width and height, in shares of its window's width and height.
using Correction = std::array<float, 4>;
Correction CorrectionFrom(const Frame& frame, const Frame& right);
Frame Corrected(const Frame& frame, const Correction& correction);

struct Checker {
  // Adds this checker's opinion of a view: a score for each class, and a correction.
  void Judge(const anchored::PooledView& view, anchored::Walker& walker, std::span<float> scores,
             Correction& correction) const;

  void Write(ByteWriter& writer) const;
  static Checker Read(ByteReader& reader, const anchored::Optics& optics, int class_count);

  anchored::Grove grove;
  Weights corrections;  // Four for each leaf, which are summed as the grove's weights are.
};

}  // namespace bocage::detection
