#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/forest/anchored/walker.h"

namespace bocage::anchored {

// The weights of a leaf for some classes.
struct alignas(64) WeightLine : std::array<float, 16> {};

struct StepSize {
  float short_of_target;
  float past_target;
};

// One step of least squares on one view, towards a score of 1 for class `label` and 0 for the rest.
// `weights` has `lines` lines, 1 or 2, for each leaf; `label` may lie outside them.
void Learn(std::span<const Hit> hits, int label, StepSize step, int lines, WeightLine* weights);

// Fits the weights of all of a grove's leaves together, by stochastic gradient descent. Views come
// one by one and are learned a chunk at a time, so memory does not grow with their number.
class Refit {
 public:
  // `views` is how many will be added in all.
  Refit(const Grove& grove, int class_count, int views, const Settings& settings, Random random);

  void Add(std::span<const Hit> hits, int label);

  // Rounds the weights into the grove.
  void Finish(Grove& grove);

 private:
  static constexpr int kClassesPerBand = 2 * std::tuple_size_v<WeightLine::array>;

  struct Lesson {
    size_t first_hit;
    size_t hits;
    int label;
  };

  // Classes learn apart from each other, so each band of them has weights that fit in a cache.
  struct Band {
    int lines;
    std::vector<WeightLine> weights;
  };

  void LearnChunk();

  int class_count_;
  Settings settings_;
  float first_rate_;
  int steps_planned_;
  int steps_taken_ = 0;
  Random random_;
  std::vector<Band> bands_;
  std::vector<Hit> hits_;
  std::vector<Lesson> lessons_;
};

}  // namespace bocage::anchored
