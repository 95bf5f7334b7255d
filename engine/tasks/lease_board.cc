#include "engine/tasks/lease_board.h"

#include <algorithm>

namespace bocage::engine {

int LeaseBoard::Add(int group) {
  slots_[added_] = {added_, group};
  return added_++;
}

int LeaseBoard::Expire(Time now) {
  int most = 0;
  for (auto& [number, slot] : slots_) {
    slot.lost_leases += static_cast<int>(
        std::erase_if(slot.leases, [now](const Lease& lease) { return lease.end <= now; }));
    most = std::max(most, slot.lost_leases);
  }
  return most;
}

int LeaseBoard::Lend(Slot& slot, const std::string& worker, Time now) {
  slot.leases.push_back({worker, now, now + lease_time_});
  last_groups_[worker] = slot.group;
  return slot.number;
}

std::optional<int> LeaseBoard::LeaseFree(const std::string& worker, const Names& connected,
                                         Time now) {
  std::map<int, std::vector<Slot*>> groups;
  for (auto& [number, slot] : slots_) {
    if (slot.leases.empty() &&
        (!slot.failed_on.contains(worker) || HasFailedOnAll(number, connected))) {
      groups[slot.group].push_back(&slot);
    }
  }
  if (groups.empty()) return std::nullopt;
  if (groups.contains(kUrgent)) return Lend(*groups[kUrgent].front(), worker, now);
  const auto last = last_groups_.find(worker);
  auto group = last == last_groups_.end() ? groups.end() : groups.find(last->second);
  if (group == groups.end()) {
    group =
        std::ranges::max_element(groups, {}, [](const auto& other) { return other.second.size(); });
  }
  return Lend(*group->second.front(), worker, now);
}

LeaseBoard::Clock::duration LeaseBoard::SlowAfter() const {
  constexpr std::chrono::seconds kMargin(1);
  if (times_taken_.empty()) return lease_time_;
  // Tasks differ in size, so this goes by the upper quartile.
  return kMargin + 2 * times_taken_[times_taken_.size() * 3 / 4];
}

std::optional<int> LeaseBoard::LeaseSlow(const std::string& worker, Time now) {
  const Time late = now - SlowAfter();
  for (auto& [number, slot] : slots_) {
    if (slot.leases.size() == 1 && slot.leases[0].start <= late &&
        slot.leases[0].worker != worker && !slot.failed_on.contains(worker)) {
      return Lend(slot, worker, now);
    }
  }
  return std::nullopt;
}

bool LeaseBoard::Renew(int task, const std::string& worker, Time now) {
  if (!IsOpen(task)) return false;
  std::vector<Lease>& leases = slots_[task].leases;
  const auto held = std::ranges::find(leases, worker, &Lease::worker);
  if (held == leases.end()) {
    Lend(slots_[task], worker, now);
  } else {
    held->end = now + lease_time_;
  }
  return true;
}

void LeaseBoard::Dismiss(const std::string& worker) {
  last_groups_.erase(worker);
  for (auto& [number, slot] : slots_) {
    std::erase_if(slot.leases, [&](const Lease& lease) { return lease.worker == worker; });
  }
}

bool LeaseBoard::IsOpen(int task) const { return slots_.contains(task); }

void LeaseBoard::Complete(int task, const std::string& worker, Time now) {
  Slot& slot = slots_[task];
  const auto held = std::ranges::find(slot.leases, worker, &Lease::worker);
  // Urgent tasks are of kinds of their own, whose times say nothing about the others'.
  if (slot.group != kUrgent && held != slot.leases.end()) {
    const Clock::duration taken = now - held->start;
    times_taken_.insert(std::ranges::upper_bound(times_taken_, taken), taken);
  }
  slots_.erase(task);
  // Dropping every second one keeps the quartiles, and lets later times outweigh earlier ones.
  constexpr size_t kMaxTimes = 1024;
  if (times_taken_.size() < kMaxTimes) return;
  for (size_t i = 0; i < kMaxTimes / 2; ++i) times_taken_[i] = times_taken_[2 * i + 1];
  times_taken_.resize(kMaxTimes / 2);
}

int LeaseBoard::Fail(int task, const std::string& worker) {
  Slot& slot = slots_[task];
  std::erase_if(slot.leases, [&](const Lease& lease) { return lease.worker == worker; });
  slot.failed_on.insert(worker);
  return ++slot.failures;
}

bool LeaseBoard::HasFailedOnAll(int task, const Names& workers) const {
  return std::ranges::includes(slots_.at(task).failed_on, workers);
}

int LeaseBoard::CountLeased() const {
  return static_cast<int>(std::ranges::count_if(
      slots_, [](const auto& entry) { return !entry.second.leases.empty(); }));
}

std::map<std::string, int> LeaseBoard::CountByWorker() const {
  std::map<std::string, int> counts;
  for (const auto& [number, slot] : slots_) {
    for (const Lease& lease : slot.leases) ++counts[lease.worker];
  }
  return counts;
}

}  // namespace bocage::engine
