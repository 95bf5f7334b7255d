// Training views: each picture as it might also have been taken.
#pragma once

#include <span>

#include "core/base/random.h"
#include "core/forest/anchored/view.h"

namespace bocage::anchored {

// What the user says makes no difference to a class.
struct Invariances {
  bool mirror = false;
  bool rotation = false;
};

// Adds a camera's noise, of a random strength, to a picture of a multiple of 32 bytes.
void AddGrain(Random& random, Picture& picture);

class Variation {
 public:
  // `occluders` are training pictures, bits of which are put in front of others.
  Variation(const Settings& settings, const Invariances& invariances, int round,
            std::span<const Source> occluders);

  struct Drawn {
    Box hidden;
    // The view was spoilt on purpose, to teach that some things are of no class. Without these,
    // scores add up to one on any picture, and with few classes one of them is always high.
    bool is_decoy = false;
  };

  // Draws the source turned, scaled, shifted, relit, grainy, and at times grey or partly hidden.
  Drawn Draw(const Source& source, Random random, View& view) const;

 private:
  Pose RandomPose(double zoom, double strength, Random& random) const;
  Box Hide(bool in_colour, Random& random, View& view) const;

  Optics optics_;
  double mild_share_;
  Invariances invariances_;
  double zoom_;
  std::span<const Source> occluders_;
};

}  // namespace bocage::anchored
