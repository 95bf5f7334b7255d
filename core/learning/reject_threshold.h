#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/bytes.h"

namespace bocage {

// The standard deviation, but never zero.
float Deviation(std::span<const float> values);

// Tells pictures of no known class by a score of their likeness to the training pictures.
struct RejectThreshold {
  // `known` are the scores of held-out examples, and `strangers` those that the same examples would
  // get were their own class not known.
  static RejectThreshold Fit(std::vector<float> known, std::vector<float> strangers);

  // Nothing if no example could be held out to set a threshold by.
  std::optional<float> FamiliarityOf(float score) const;

  void Write(ByteWriter& writer) const { writer.Put(threshold, spread); }
  static RejectThreshold Read(ByteReader& reader);

  float threshold = 0;
  float spread = 0;
};

}  // namespace bocage
