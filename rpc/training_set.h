#pragma once

#include "bocage/cluster/v1/tasks.pb.h"
#include "core/detection/sizes.h"
#include "core/forest/anchored/settings.h"

namespace bocage::rpc {

// Raise it with any change to what a task gives, so that no model mixes two versions' trees.
inline constexpr int kAlgorithmVersion = 1;

inline anchored::TrainingSet FromProto(const cluster::v1::TrainingSet& set) {
  return {.images = set.image_count(),
          .classes = set.class_count(),
          .median_side = set.median_side(),
          .colour = set.colour()};
}

inline anchored::Optics CheckerOptics(const cluster::v1::TrainingSet& set) {
  return detection::CheckerOptics(set.colour(), set.background_colour());
}

inline detection::Sizes DetectorSizes(const cluster::v1::TrainingSet& set,
                                      const v1::TrainingOptions& options) {
  return detection::Sizes::For(set.class_count(), options.ignore_rotation(), set.first_trees());
}

}  // namespace bocage::rpc
