#pragma once

#include <string>
#include <utility>

#include "bocage/cluster/v1/tasks.pb.h"
#include "core/learning/learner.h"

namespace bocage::worker {

// Runs a leased task by its kind's name.
inline StatusOr<std::string> Compute(const cluster::v1::Task& task, PictureSource pictures,
                                     InputCache& cache, BackboneSource backbones = nullptr) {
  return RunTask({.name = {task.id().kind(), task.id().number()},
                  .input = task.input(),
                  .needed_results = {task.needed_results().begin(), task.needed_results().end()},
                  .pictures = std::move(pictures),
                  .cache = cache,
                  .cache_key = task.id().input_digest() + task.group(),
                  .backbones = std::move(backbones)});
}

}  // namespace bocage::worker
