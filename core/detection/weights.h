#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/forest/anchored/grove.h"

namespace bocage::detection {

// Fitted weights, rounded to a byte each, and followed by the slack that kernels may read.
struct Weights {
  static constexpr int kSlack = anchored::Grove::kWeightSlack;

  static Weights Round(std::span<const float> exact) {
    float largest = 1e-20F;
    for (const float weight : exact) largest = std::max(largest, std::abs(weight));
    Weights rounded{.steps = std::vector<int8_t>(exact.size() + kSlack), .unit = largest / 127};
    std::ranges::transform(exact, rounded.steps.begin(), [&](float weight) {
      return static_cast<int8_t>(std::lrint(weight / rounded.unit));
    });
    return rounded;
  }

  void Write(ByteWriter& writer) const {
    writer.PutVector(steps);
    writer.Put(unit);
  }

  static Weights Read(ByteReader& reader, int count) {
    Weights read{.steps = reader.GetVector<int8_t>(), .unit = reader.Get<float>()};
    reader.Require(std::ssize(read.steps) == count + kSlack && read.unit >= 0 && read.unit <= 1);
    return read;
  }

  std::vector<int8_t> steps;
  float unit = 0;
};

}  // namespace bocage::detection
