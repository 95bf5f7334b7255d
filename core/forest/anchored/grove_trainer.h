#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/forest/anchored/dictionary.h"
#include "core/forest/anchored/refit.h"
#include "core/forest/anchored/view.h"
#include "core/forest/anchored/walker.h"

namespace bocage::anchored {

// A varied view of a training image, described.
struct TrainingView {
  const Density* channels;
  Box hidden;
  int label;  // For a decoy, one past the last class.
};

// What a grove's task returns.
struct GroveResult {
  void Write(ByteWriter& writer) const;
  static GroveResult Read(ByteReader& reader, const Optics& optics, int class_count);

  Grove grove;
  std::vector<float> held_out_scores;  // For each held-out image, one for each class.
};

// Makes one grove: Grow, then Learn from every view, then Finish.
class GroveTrainer {
 public:
  GroveTrainer(const Settings& settings, int class_count, uint64_t seed, int number)
      : settings_(settings), class_count_(class_count), seed_(seed), number_(number) {}

  // Grows the trees from some of `views`. `lessons` is how many views Learn will get.
  void Grow(const Candidates& candidates, int trees, std::vector<TrainingView> views, int lessons);

  void Learn(const TrainingView& view);

  Grove Finish() &&;

 private:
  Random RandomFor(Purpose purpose, uint64_t part = 0) const {
    return {seed_, purpose, {number_, part}};
  }
  const PooledView& Pooled(const TrainingView& view);

  Settings settings_;
  int class_count_;
  uint64_t seed_;
  uint64_t number_;
  Grove grove_;
  PooledView pooled_;
  Walker walker_;
  std::unique_ptr<Refit> refit_;
};

}  // namespace bocage::anchored
