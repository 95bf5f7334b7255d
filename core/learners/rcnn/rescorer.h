// A third stage, for a model with a backbone: each box is cut out and shown to that network, as in
// Girshick, Donahue, Darrell and Malik's R-CNN.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/backbone/kernel_ridge.h"
#include "core/learners/rcnn/augmentation.h"
#include "core/learners/rcnn/search.h"

namespace bocage::rcnn {

// A box and its context, at a size that the backbone takes.
Picture CropBox(const Backbone& backbone, const AugmentedScene& scene, const Box& box);

// Where in a crop each of the backbone's features lies, and how widely.
StatusOr<PooledVector> DescribeCrop(const Backbone& backbone, const Picture& crop,
                                    bool is_from_cutouts);

struct Rescorer {
  // The ridge gives a score for each class, one for the background, and then a BoxDelta.
  static int CountOutputs(int class_count) { return class_count + 1 + kDeltaSize; }
  static constexpr int kDeltaSize = std::tuple_size_v<BoxDelta>;

  // A detection's logit is a weighted sum of the verifiers' logit and of the ridge's margin.
  struct Weights {
    float verifiers = 1;
    float margin = 0;
    // The backbone is not asked about a detection that is this near to either certainty.
    float certainty = 0;
  };

  StatusOr<std::vector<float>> Run(const Backbone& network, const Planes& scene,
                                   const Box& box) const;

  // Joins the two opinions, which may change the label and the box. `run` calls Run on the scene.
  using RunOnBox = std::function<StatusOr<std::vector<float>>(const Box&)>;
  StatusOr<Detection> Rescore(Detection verified, const Planes& scene, const RunOnBox& run,
                              const VerifyBox& verify) const;

  void Write(ByteWriter& writer) const;
  static Rescorer Read(ByteReader& reader, int class_count);

  std::string backbone;  // Its digest.
  KernelRidge ridge;
  Weights weights;
  bool is_from_cutouts = false;  // Whether it has seen no real scene.
};

}  // namespace bocage::rcnn
