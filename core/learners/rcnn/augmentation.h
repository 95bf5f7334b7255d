// The scenes that networks learn from, and the random changes with which they see them.
#pragma once

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/learners/anchored/augmenter.h"
#include "core/learners/rcnn/boxes.h"
#include "core/learners/rcnn/patch.h"

namespace bocage::rcnn {

struct TrainingScene {
  Planes planes;
  std::vector<Detection> objects;
  SizeRange sizes;  // Those that detection would look for here.
  bool is_synthetic = false;
  bool is_held_out = false;
};

// Picks objects at random: those of rare classes more often than their share, but not equally so.
class ObjectSampler {
 public:
  struct Pick {
    const TrainingScene* scene;
    Box box;
  };

  // At least one scene has an object.
  ObjectSampler(std::span<const TrainingScene* const> scenes, int class_count);

  const Pick& Draw(Random& random) const;

 private:
  std::vector<Pick> picks_;
  std::vector<double> running_weights_;
};

// A scene as one training sample sees it: rotated or mirrored about its origin, and relit.
class AugmentedScene {
 public:
  // `progress` is the share of training that is done. Its early part shows objects in every pose,
  // which multiplies the examples. The rest keeps to `invariances`, so that classes that differ
  // only in pose are still told apart.
  AugmentedScene(const TrainingScene& scene, const anchored::Invariances& invariances,
                 double progress, Random& random);

  // A scene as it is.
  explicit AugmentedScene(const Planes& planes) : planes_(planes) {}

  // Where a box of the scene is here.
  Box Map(const Box& box) const;

  // `window` maps the patch's coordinates to those here, and does not rotate.
  void Draw(const Affine& window, int map, convnet::Tensor& batch) const;
  Picture Crop(const Affine& window, int width, int height) const;

 private:
  Affine ToScene(const Affine& window) const;

  const Planes& planes_;
  Affine pose_;
  Lighting lighting_;
};

// The object that a box overlaps most, if any.
struct BoxTarget {
  float overlap = 0;
  int label = 0;
  BoxDelta delta{};
};
// `box` is where `seen` has it.
BoxTarget MatchObject(const TrainingScene& scene, const AugmentedScene& seen, const Box& box);

// Moves and stretches a box by up to `amount` of its size.
Box Jitter(Box box, double amount, Random& random);

// What a network is trained on, and for how long.
struct TrainingSetup {
  std::vector<const TrainingScene*> scenes;
  int class_count = 0;
  anchored::Invariances invariances;
  int steps = 0;
  std::function<Status()> check_cancelled;
};

}  // namespace bocage::rcnn
