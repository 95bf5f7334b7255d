#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/status.h"

namespace bocage::coordinator {

// Whether the caller has gone, or its deadline has passed.
using Cancelled = std::function<bool()>;

inline Status CancelledError() { return Error(Code::kCancelled, "the call was cancelled"); }

// The threads that do all requests' work on images, so that many requests at once take no more
// cores or memory than one.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);

  // Calls `work` with each index below `count`, and waits. Loops take turns item by item, so a
  // single query never waits for a whole batch. If `cancelled`, or `work` throws, it starts no more
  // items and fails.
  Status ForEach(int count, const std::function<void(int)>& work, const Cancelled& cancelled);

  // For an item that takes long: whether the loop that this thread works for has failed.
  static bool IsAbandoned();

 private:
  struct Loop;

  void Serve(const std::stop_token& stop);
  void Abandon(Loop& loop, Status cause);

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<Loop*> loops_;
  std::vector<std::jthread> threads_;
};

}  // namespace bocage::coordinator
