#pragma once

#include <chrono>
#include <optional>
#include <vector>

namespace bocage::coordinator {

// Decides which task of a run to lend next. It reads no clock and stores nothing: after a restart,
// every task without a result is simply free again.
class LeaseBoard {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr std::chrono::seconds kLeaseTime{60};

  // Makes the first `count` tasks available.
  void Release(int count);

  // A task that nobody holds or, failing that, the one whose lease ran out first.
  std::optional<int> Lease(Time now);

  // Whether a task is released and still lacks a result.
  bool IsOpen(int task) const;

  void Complete(int task);

  // Frees a task for another try. Returns how often it has failed.
  int Fail(int task);

  int CountLeased(Time now) const;
  bool AllComplete() const;

 private:
  struct Slot {
    bool complete = false;
    int failures = 0;
    Time free_from = Time::min();
  };

  std::vector<Slot> slots_;
};

}  // namespace bocage::coordinator
