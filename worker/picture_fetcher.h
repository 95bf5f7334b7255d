#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "monitoring/metrics.h"
#include "worker/link.h"
#include "worker/picture_cache.h"
#include "worker/worker.h"

namespace bocage::worker {

// Gets each picture from the first that has it: the cache, a replica, the coordinator. Safe to use
// from many threads.
class PictureFetcher {
 public:
  PictureFetcher(Link& coordinator, const Options& options);

  // As they are stored. One that is nowhere is empty.
  StatusOr<std::vector<std::string>> Fetch(const cluster::v1::TaskId& task,
                                           std::span<const std::string> digests,
                                           const std::stop_token& stop);

  void ClearCache() { cache_.Clear(); }

 private:
  using Clock = std::chrono::steady_clock;

  // Tries once. Gives no pictures if there is no replica, or it fails or lags.
  cluster::v1::BatchGetPicturesResponse AskReplica(
      const cluster::v1::BatchGetPicturesRequest& request, const std::stop_token& stop);

  Link& coordinator_;
  const std::unique_ptr<cluster::v1::TaskService::Stub> replicas_;  // May be null.
  std::atomic<Clock::time_point> replicas_down_until_;
  PictureCache cache_;
  monitoring::Metrics::Counter count_picture_;
};

}  // namespace bocage::worker
