#pragma once

#include "bocage/cluster/v1/tasks.pb.h"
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

}  // namespace bocage::rpc
