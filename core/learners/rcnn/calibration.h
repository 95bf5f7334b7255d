#pragma once

#include <span>

#include "core/base/bytes.h"

namespace bocage::rcnn {

// Platt scaling: the log odds that a detection is right are linear in those of its raw confidence.
struct Calibration {
  struct Sample {
    float confidence;
    bool is_right;
    float weight = 1;
  };

  // With few samples it stays near the identity.
  static Calibration Fit(std::span<const Sample> samples);

  // The odds are divided by `odds_divisor`, for a detection with a lower prior.
  float Apply(float confidence, float odds_divisor = 1) const;

  void Write(ByteWriter& writer) const { writer.Put(slope, intercept); }
  static Calibration Read(ByteReader& reader);

  float slope = 1;
  float intercept = 0;
};

}  // namespace bocage::rcnn
