// Synthesises training scenes by cut and paste, so that nobody has to draw boxes.
#pragma once

#include <vector>

#include "core/base/random.h"
#include "core/learners/anchored/augmenter.h"
#include "core/learners/detector/cutout.h"
#include "core/learners/detector/rotated_scene.h"

namespace bocage::detector {

struct Cutouts {
  struct Object {
    Cutout cutout;
    int label = 0;
    int fold = 0;  // Or kNeverHeldOut.
  };

  std::vector<Object> objects;
  std::vector<Planes> backgrounds;  // At least one. Assigned to folds in turn.
};

struct SyntheticScene {
  struct Instance {
    const Box& box() const { return boxes[0]; }

    int label;
    BoxPair boxes;  // Including occluded parts.
  };

  Picture picture;
  std::vector<Instance> instances;
  Picture instance_ids;  // For each pixel, 1 plus the index of the instance that shows there, or 0.
};

// What a scene is to hold.
struct SceneSpec {
  int side = 0;
  int objects = 0;  // At most: one that finds no room is left out.
  // The range of their longer sides.
  double smallest = 0;
  double largest = 0;
  // Only cutouts of this fold, and those that are never held out, are used.
  int fold = 0;
  double tumbled = 0;  // The share of objects that lie at any angle.
  double grey = 0.3;   // The chance that it has no colour.
};

// Safe to use from many threads.
class SceneSynthesizer {
 public:
  // `cutouts` must outlive the synthesizer.
  SceneSynthesizer(const Cutouts& cutouts, int class_count,
                   const anchored::Invariances& invariances, bool colour);

  int class_count() const { return class_count_; }

  // Objects rotated, scaled, relit and partly occluded, among distractors, on a background.
  SyntheticScene Compose(const SceneSpec& spec, Random random) const;

 private:
  struct FoldCutouts {
    std::vector<const Cutouts::Object*> objects;
    std::vector<double> running_weights;  // Cumulative; they make classes equally likely.
    std::vector<const Planes*> backgrounds;
  };
  class Composition;

  std::array<FoldCutouts, kFolds> folds_;
  int class_count_;
  anchored::Invariances invariances_;
  bool colour_;
};

}  // namespace bocage::detector
