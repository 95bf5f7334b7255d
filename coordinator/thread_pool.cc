#include "coordinator/thread_pool.h"

#include <atomic>
#include <chrono>
#include <utility>

namespace bocage::coordinator {
namespace {

constexpr std::chrono::milliseconds kCancellationCheck(10);

thread_local const std::atomic<bool>* this_threads_loop_abandoned = nullptr;

}  // namespace

struct ThreadPool::Loop {
  const std::function<void(int)>& work;
  int count;
  int started = 0;
  int finished = 0;
  Status status;
  std::atomic<bool> abandoned = false;
  std::condition_variable done;
};

ThreadPool::ThreadPool(int threads) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { Serve(stop); });
  }
}

Status ThreadPool::ForEach(int count, const std::function<void(int)>& work,
                           const Cancelled& cancelled) {
  if (count == 0) return OkStatus();
  Loop loop{.work = work, .count = count};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  count == 1 ? has_work_.notify_one() : has_work_.notify_all();
  while (
      !loop.done.wait_for(lock, kCancellationCheck, [&] { return loop.finished == loop.count; })) {
    if (cancelled()) Abandon(loop, CancelledError());
  }
  return loop.status;
}

bool ThreadPool::IsAbandoned() {
  return this_threads_loop_abandoned != nullptr && *this_threads_loop_abandoned;
}

void ThreadPool::Abandon(Loop& loop, Status cause) {
  loop.status.Update(std::move(cause));
  loop.abandoned = true;
  loop.count = loop.started;
  std::erase(loops_, &loop);
}

void ThreadPool::Serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_work_.wait(lock, stop, [this] { return !loops_.empty(); })) {
    Loop& loop = *loops_.front();
    loops_.pop_front();
    const int index = loop.started++;
    if (loop.started < loop.count) loops_.push_back(&loop);
    lock.unlock();
    this_threads_loop_abandoned = &loop.abandoned;
    Status status = Guarded([&] {
      loop.work(index);
      return OkStatus();
    });
    lock.lock();
    if (!status.ok()) Abandon(loop, std::move(status));
    if (++loop.finished == loop.count) loop.done.notify_one();
  }
}

}  // namespace bocage::coordinator
