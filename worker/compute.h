#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "bocage/cluster/v1/tasks.pb.h"
#include "core/learning/task.h"

namespace bocage::worker {

// What a worker gives a task beside its message.
struct TaskResources {
  // Fetches pictures as they are stored; one that is gone is empty. Fails once the task is no
  // longer wanted.
  std::function<StatusOr<std::vector<std::string>>(std::span<const std::string> digests)> pictures;
  InputCache& cache;
  BackboneSource backbones;
};

// Runs a leased task by its kind's name.
StatusOr<std::string> Compute(const cluster::v1::Task& task, const TaskResources& resources);

}  // namespace bocage::worker
