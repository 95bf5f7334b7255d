// Learns how far to trust a checked proposal, from scenes that its checker did not train on.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/bytes.h"

namespace bocage::detection {

// All that speaks for a proposal: its best class's score, and the finder's support.
float Merit(float score, float support);

struct Trial {
  enum class Outcome : uint8_t { kRight, kMisnamed, kFalseAlarm };

  float merit;
  Outcome outcome;
};

// The log odds that a proposal is right rise in a straight line with its merit.
struct Odds {
  static Odds Fit(std::span<const Trial> trials);

  // `rarity` divides the odds, for a proposal that is less likely before it is looked at.
  float Confidence(float merit, double rarity = 1) const;

  void Write(ByteWriter& writer) const;
  static Odds Read(ByteReader& reader);

  float slope = 12;
  float even_merit = 0.5F;  // At which right and wrong are equally likely.
};

}  // namespace bocage::detection
