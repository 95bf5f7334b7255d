// Workers whose computing is replaced, so that one machine can hold a hundred.
#pragma once

#include <list>
#include <mutex>
#include <set>
#include <string>

#include "bench/served.h"
#include "worker/compute.h"
#include "worker/worker.h"

namespace bocage::bench {

// Workers of one thread, each with its own connection.
class Crowd {
 public:
  // Returns once all have started, and the coordinator has heard from them.
  Crowd(const Served& served, int workers, const decltype(worker::Options::compute)& compute);

 private:
  std::list<worker::Worker> workers_;
};

// The processor time of this thread, which other load on the machine does not stretch.
double ThreadSeconds();

// Sleeps in place of computing. What one sleep overruns comes off the next.
class Sleeper {
 public:
  void Sleep(double seconds);
  // As asked for, so that time spent on calls or waiting for a core never counts.
  double seconds() const { return asked_; }

 private:
  double asked_ = 0;
  double slept_ = 0;
};

// Sums the time of tasks. One that is computed twice counts once. Thread-safe.
class BusyTime {
 public:
  void Add(const cluster::v1::Task& task, double seconds);
  int tasks() const;
  double seconds() const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string> tasks_;
  double seconds_ = 0;
};

}  // namespace bocage::bench
