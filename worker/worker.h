#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "worker/material_cache.h"

namespace grpc {
class Channel;
}

namespace bocage::worker {

// Pulls tasks from a coordinator and computes them, one on each thread, until it is destroyed. It
// waits for a coordinator that cannot be reached. Destruction lets the tasks in hand finish.
class Worker {
 public:
  // `address` only names the coordinator in logs.
  Worker(const std::shared_ptr<grpc::Channel>& coordinator, const std::string& address,
         int threads);
  ~Worker();

 private:
  MaterialCache cache_;
  std::vector<std::jthread> threads_;
};

}  // namespace bocage::worker
