#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/base/status.h"

namespace grpc {
class Channel;
}

namespace bocage::monitoring {
class Metrics;
}

namespace bocage::cluster::v1 {
class Task;
}

namespace bocage::worker {

struct TaskResources;

struct Options {
  int threads = 1;
  // Leave it zero in the coordinator's own process, where fetching is as quick.
  size_t picture_cache_bytes = 0;
  // Whether to leave the processor to this machine's other work, such as queries, when it has any.
  bool yielding = false;
  // Called, on one of the worker's threads, if the coordinator refuses it for good.
  std::function<void(const Status&)> on_refusal;
  monitoring::Metrics* metrics = nullptr;
  // Whether it has a process of its own. Only such workers make the coordinator hand out additions.
  bool remote = false;
  // If given, pictures are asked of these before the coordinator.
  std::shared_ptr<grpc::Channel> replicas;
  // If given, it takes the place of Compute, as in a simulation.
  std::function<StatusOr<std::string>(const cluster::v1::Task&, const TaskResources&)> compute;
};

// Pulls tasks from a coordinator and computes them, one on each thread, until it is destroyed. It
// waits for a coordinator that cannot be reached. Destruction returns its leases.
class Worker {
 public:
  Worker(const std::shared_ptr<grpc::Channel>& coordinator, Options options);
  ~Worker();

  // Whether its last call got through.
  bool in_contact() const;

 private:
  class Impl;

  std::unique_ptr<Impl> impl_;
};

}  // namespace bocage::worker
