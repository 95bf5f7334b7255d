#include "coordinator/training/lease_board.h"

#include <algorithm>

namespace bocage::coordinator {

void LeaseBoard::Release(int count) { slots_.resize(std::max<size_t>(slots_.size(), count)); }

std::optional<int> LeaseBoard::Lease(Time now) {
  const auto slot = std::ranges::min_element(
      slots_, {}, [](const Slot& s) { return s.complete ? Time::max() : s.free_from; });
  if (slot == slots_.end() || slot->complete || slot->free_from > now) return std::nullopt;
  slot->free_from = now + kLeaseTime;
  return static_cast<int>(slot - slots_.begin());
}

bool LeaseBoard::IsOpen(int task) const {
  return task >= 0 && task < std::ssize(slots_) && !slots_[task].complete;
}

void LeaseBoard::Complete(int task) { slots_[task].complete = true; }

int LeaseBoard::Fail(int task) {
  slots_[task].free_from = Time::min();
  return ++slots_[task].failures;
}

int LeaseBoard::CountLeased(Time now) const {
  return static_cast<int>(std::ranges::count_if(
      slots_, [now](const Slot& slot) { return !slot.complete && slot.free_from > now; }));
}

bool LeaseBoard::AllComplete() const { return std::ranges::all_of(slots_, &Slot::complete); }

}  // namespace bocage::coordinator
