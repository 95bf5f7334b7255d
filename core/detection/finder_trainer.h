#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/status.h"
#include "core/detection/finder.h"
#include "core/detection/sizes.h"
#include "core/detection/stage.h"
#include "core/forest/anchored/dictionary.h"

namespace bocage::detection {

inline constexpr int kFinderTrees = 16;

// What the finder's task returns.
struct FinderResult {
  void Write(ByteWriter& writer) const;
  static FinderResult Read(ByteReader& reader, const anchored::Optics& optics);

  Finder finder;
  std::vector<int32_t>
      unseparated;  // The places, among the objects, of those that were used whole.
};

// Grows a finder's trees on staged scenes, and fits its votes to others. `go_on` is asked all
// along, and its error ends the work.
StatusOr<Finder> TrainFinder(const anchored::Lens& lens, const anchored::Candidates& candidates,
                             const Stage& stage, const Sizes& sizes, uint64_t seed,
                             const std::function<Status()>& go_on);

}  // namespace bocage::detection
