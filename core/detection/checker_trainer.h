#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/detection/odds.h"
#include "core/detection/rehearsal.h"
#include "core/forest/anchored/dictionary.h"

namespace bocage::detection {

// What a checker's task returns.
struct CheckerResult {
  void Write(ByteWriter& writer) const;
  static CheckerResult Read(ByteReader& reader, const anchored::Optics& optics, int class_count);

  Checker checker;
  std::vector<Trial> trials;
};

// `scenes` holds the lessons of a round's scenes. Those of the fold `number` % kFolds are held
// out, and give the trials.
CheckerResult TrainChecker(const anchored::Optics& optics, const anchored::Candidates& candidates,
                           std::span<const std::vector<Lesson>> scenes, int class_count,
                           uint64_t seed, int number);

}  // namespace bocage::detection
