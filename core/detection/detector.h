#pragma once

#include <utility>
#include <vector>

#include "core/detection/checker.h"
#include "core/detection/detection.h"
#include "core/detection/finder.h"
#include "core/detection/odds.h"

namespace bocage::detection {

// Finds and names the objects in a scene. Immutable, and safe to use from many threads.
class Detector {
 public:
  struct Parts {
    int class_count = 0;
    bool any_rotation = false;  // Scenes are then searched at each of eight turns.
    anchored::Lens lens;        // The checkers'.
    Finder finder;
    std::vector<Checker> checkers;  // At least one.
    Odds odds;
  };

  explicit Detector(Parts parts) : parts_(std::move(parts)) {}

  static Detector Read(ByteReader& reader, int class_count);
  void Write(ByteWriter& writer) const;

  // Likeliest first, down to some that are most unlikely. `smallest` is the longer side of the
  // smallest object to look for, at least 16 pixels; time goes as the scene's area over its square.
  std::vector<Detection> Detect(const Picture& picture, float smallest) const;

 private:
  // Adds all that it checks to `checked`, with frames in the upright scene.
  void Search(const TurnedScene& scene, float smallest, std::vector<Detection>& checked) const;
  Detection Check(const TurnedScene& scene, const Proposal& proposal, Surveyor& surveyor) const;

  Parts parts_;
};

}  // namespace bocage::detection
