#include "coordinator/training/lease_board.h"

#include <algorithm>

namespace bocage::coordinator {

void LeaseBoard::Release(int count, const std::function<int(int)>& group_of) {
  for (int task = static_cast<int>(slots_.size()); task < count; ++task) {
    slots_.push_back({.group = group_of(task)});
  }
}

int LeaseBoard::Expire(Time now) {
  int most = 0;
  for (Slot& slot : slots_) {
    slot.lost_leases += static_cast<int>(
        std::erase_if(slot.leases, [now](const Lease& lease) { return lease.end <= now; }));
    if (!slot.complete) most = std::max(most, slot.lost_leases);
  }
  return most;
}

int LeaseBoard::Lend(Slot& slot, const std::string& worker, Time now) {
  slot.leases.push_back({worker, now, now + lease_time_});
  last_groups_[worker] = slot.group;
  return static_cast<int>(&slot - slots_.data());
}

std::optional<int> LeaseBoard::LeaseFree(const std::string& worker, const Names& connected,
                                         Time now) {
  std::map<int, std::vector<Slot*>> groups;
  for (Slot& slot : slots_) {
    if (slot.IsFree() &&
        (!slot.failed_on.contains(worker) || std::ranges::includes(slot.failed_on, connected))) {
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

LeaseBoard::Clock::duration LeaseBoard::Patience() const {
  constexpr std::chrono::seconds kLeast(1);
  if (times_taken_.empty()) return lease_time_;
  // Tasks come in sizes, so the measure is one of the longer ones.
  return kLeast + 2 * times_taken_[times_taken_.size() * 3 / 4];
}

std::optional<int> LeaseBoard::LeaseSlow(const std::string& worker, Time now) {
  const Time late = now - Patience();
  for (Slot& slot : slots_) {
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
  for (Slot& slot : slots_) {
    std::erase_if(slot.leases, [&](const Lease& lease) { return lease.worker == worker; });
  }
}

bool LeaseBoard::IsOpen(int task) const {
  return task >= 0 && task < std::ssize(slots_) && !slots_[task].complete;
}

void LeaseBoard::Complete(int task) {
  slots_[task].complete = true;
  slots_[task].leases.clear();
}

void LeaseBoard::CompleteBy(int task, const std::string& worker, Time now) {
  const auto held = std::ranges::find(slots_[task].leases, worker, &Lease::worker);
  // The first task is unlike the others.
  if (task > 0 && held != slots_[task].leases.end()) {
    const Clock::duration taken = now - held->start;
    times_taken_.insert(std::ranges::upper_bound(times_taken_, taken), taken);
  }
  Complete(task);
}

int LeaseBoard::Fail(int task, const std::string& worker) {
  Slot& slot = slots_[task];
  std::erase_if(slot.leases, [&](const Lease& lease) { return lease.worker == worker; });
  slot.failed_on.insert(worker);
  return ++slot.failures;
}

int LeaseBoard::CountLeased() const {
  return static_cast<int>(
      std::ranges::count_if(slots_, [](const Slot& slot) { return !slot.leases.empty(); }));
}

int LeaseBoard::CountHeldBy(const std::string& worker) const {
  return static_cast<int>(std::ranges::count_if(slots_, [&](const Slot& slot) {
    return std::ranges::find(slot.leases, worker, &Lease::worker) != slot.leases.end();
  }));
}

}  // namespace bocage::coordinator
