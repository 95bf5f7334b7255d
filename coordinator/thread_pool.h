#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace bocage::coordinator {

// The threads that do all requests' work on images, so that many requests at once take no more
// cores or memory than one.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);

  // Calls `work` with each index below `count`, and waits. Loops take turns item by item, so a
  // single query never waits for a whole batch.
  void ForEach(int count, const std::function<void(int)>& work);

 private:
  struct Loop;

  void Serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<Loop*> loops_;
  std::vector<std::jthread> threads_;
};

}  // namespace bocage::coordinator
