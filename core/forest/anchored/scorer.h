#pragma once

#include <span>
#include <vector>

#include "core/forest/anchored/channels.h"
#include "core/forest/anchored/walker.h"
#include "core/forest/embedding.h"

namespace bocage::anchored {

// Shows a picture to groves. Once it has seen its largest picture it allocates nothing; use one for
// each thread.
class Scorer {
 public:
  // Adds each grove's scores, which are about 1 for the right class and 0 for the others. Close
  // groves look at the picture's four corners, and average. `leaves`, if given, gets those reached.
  void AddScores(const Lens& lens, const Source& source, std::span<const Grove> groves, bool close,
                 std::span<float> scores, Sketch* leaves = nullptr);

  // For each anchor, how much more it adds to one class's score than to the average class's.
  std::vector<float> Votes(const Lens& lens, const Source& source, std::span<const Grove> groves,
                           int class_count, int label);

 private:
  void Look(const Lens& lens, const Source& source, const Pose& pose);

  View view_;
  Describer describer_;
  PooledView pooled_;
  Walker walker_;
};

}  // namespace bocage::anchored
