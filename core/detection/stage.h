// Makes training scenes, so that nobody has to draw boxes.
#pragma once

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/detection/props.h"
#include "core/detection/turn.h"
#include "core/forest/anchored/variation.h"

namespace bocage::detection {

struct Props {
  struct Object {
    Cutout cutout;
    int label = 0;
    int fold = 0;  // Or anchored::kNeverHeldOut.
  };

  std::vector<Object> objects;
  std::vector<Planes> backgrounds;  // At least one. They are dealt around the folds.
};

struct StagedScene {
  struct Actor {
    const Frame& frame() const { return frames[0]; }

    int label;
    Frames frames;  // Of all of it, hidden or not.
  };

  Picture picture;
  std::vector<Actor> actors;
  Picture owners;  // For each pixel, 1 plus the index of the actor that shows there, or 0.
};

// What a scene is to hold.
struct Script {
  int side = 0;
  int objects = 0;  // At most: one that finds no room is left out.
  // The range of their longer sides.
  double smallest = 0;
  double largest = 0;
  // Only props of this fold, and those that are never held out, take part.
  int fold = 0;
};

// Safe to use from many threads.
class Stage {
 public:
  // `props` must outlive the stage.
  Stage(const Props& props, int class_count, const anchored::Invariances& invariances, bool colour);

  int class_count() const { return class_count_; }

  // Objects turned, scaled, relit and partly hidden, among things of no class, on a background.
  StagedScene Compose(const Script& script, Random random) const;

 private:
  struct Cast {
    std::vector<const Props::Object*> objects;
    std::vector<double> running_weights;  // So that each class plays as often.
    std::vector<const Planes*> backgrounds;
  };
  class Composition;

  std::array<Cast, anchored::kFolds> casts_;
  int class_count_;
  anchored::Invariances invariances_;
  bool colour_;
};

}  // namespace bocage::detection
