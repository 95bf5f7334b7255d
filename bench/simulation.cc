#include "bench/simulation.h"

#include <ctime>
#include <thread>

#include "bench/support.h"
#include "monitoring/metrics.h"
#include "rpc/transport.h"

namespace bocage::bench {

Crowd::Crowd(const Served& served, int workers, const decltype(worker::Options::compute)& compute) {
  for (int i = 0; i < workers; ++i) {
    workers_.emplace_back(rpc::Connect(served.address()),
                          worker::Options{.remote = true, .compute = compute});
  }
  const std::string all = fmt::format("\nbocage_connected_workers {}\n", workers);
  while (served.coordinator().metrics().Text().find(all) == std::string::npos)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

double ThreadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

void Sleeper::Sleep(double seconds) {
  asked_ += seconds;
  slept_ += SecondsFor(
      [this] { std::this_thread::sleep_for(std::chrono::duration<double>(asked_ - slept_)); });
}

void BusyTime::Add(const cluster::v1::Task& task, double seconds) {
  const std::lock_guard lock(mutex_);
  if (tasks_.insert(task.id().SerializeAsString()).second) seconds_ += seconds;
}

int BusyTime::tasks() const {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(tasks_.size());
}

double BusyTime::seconds() const {
  const std::lock_guard lock(mutex_);
  return seconds_;
}

}  // namespace bocage::bench
