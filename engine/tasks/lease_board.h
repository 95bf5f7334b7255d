#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace bocage::engine {

// Decides which task to lend to whom. It reads no clock and stores nothing: after a
// restart, every task without a result is free again, until a worker says that it holds it.
class LeaseBoard {
 public:
  using Clock = std::chrono::steady_clock;
  using Time = Clock::time_point;
  using Names = std::set<std::string>;

  explicit LeaseBoard(Clock::duration lease_time) : lease_time_(lease_time) {}

  // Makes a task available, and returns its number, which counts from zero. Tasks of one group
  // share what a worker must prepare. Those of kUrgent are lent before all others.
  static constexpr int kUrgent = -1;
  int Add(int group = 0);

  // Ends the leases that have run out. Returns the most that any open task has lost this way.
  int Expire(Time now);

  // A task that nobody holds: of the worker's last group if it can be, else of the group that has
  // most left. One that has failed on this worker is kept for the others of `connected`, until it
  // has failed on them all.
  std::optional<int> LeaseFree(const std::string& worker, const Names& connected, Time now);

  // A task that one other worker has held for far longer than tasks take, to be computed twice.
  std::optional<int> LeaseSlow(const std::string& worker, Time now);

  // Returns whether the task still lacks a result.
  bool Renew(int task, const std::string& worker, Time now);

  // Frees all that a worker holds.
  void Dismiss(const std::string& worker);

  // Whether a task is still without a result.
  bool IsOpen(int task) const;

  // Also learns how long tasks take.
  void Complete(int task, const std::string& worker, Time now);

  // Ends a task that no worker has computed.
  void Remove(int task) { slots_.erase(task); }

  // Opens a task for another try. Returns how often it has failed.
  int Fail(int task, const std::string& worker);
  bool HasFailedOnAll(int task, const Names& workers) const;

  int CountLeased() const;
  // How many tasks each worker holds, for those that hold any.
  std::map<std::string, int> CountByWorker() const;

 private:
  struct Lease {
    std::string worker;
    Time start;
    Time end;
  };
  struct Slot {
    int number = 0;
    int group = 0;
    std::vector<Lease> leases;
    int failures = 0;
    Names failed_on;
    int lost_leases = 0;
  };

  int Lend(Slot& slot, const std::string& worker, Time now);
  Clock::duration SlowAfter() const;

  Clock::duration lease_time_;
  std::map<int, Slot> slots_;  // Of the open tasks, by number.
  int added_ = 0;
  std::map<std::string, int> last_groups_;
  std::vector<Clock::duration> times_taken_;  // In rising order.
};

}  // namespace bocage::engine
