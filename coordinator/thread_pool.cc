#include "coordinator/thread_pool.h"

namespace bocage::coordinator {

struct ThreadPool::Loop {
  const std::function<void(int)>& work;
  int count;
  int started = 0;
  int finished = 0;
  std::condition_variable done;
};

ThreadPool::ThreadPool(int threads) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { Serve(stop); });
  }
}

void ThreadPool::ForEach(int count, const std::function<void(int)>& work) {
  if (count == 0) return;
  Loop loop{.work = work, .count = count};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  has_work_.notify_all();
  loop.done.wait(lock, [&] { return loop.finished == count; });
}

void ThreadPool::Serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_work_.wait(lock, stop, [this] { return !loops_.empty(); })) {
    Loop& loop = *loops_.front();
    loops_.pop_front();
    const int index = loop.started++;
    if (loop.started < loop.count) loops_.push_back(&loop);
    lock.unlock();
    loop.work(index);
    lock.lock();
    if (++loop.finished == loop.count) loop.done.notify_one();
  }
}

}  // namespace bocage::coordinator
