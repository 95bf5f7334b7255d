#include "imaging/memory_budget.h"

#include <algorithm>

namespace bocage::imaging {

MemoryBudget::Loan::Loan(MemoryBudget& budget, int64_t bytes)
    : budget_(budget), bytes_(std::min(bytes, budget.most_)) {
  std::unique_lock lock(budget.mutex_);
  const uint64_t turn = budget.arrived_++;
  budget.changed_.wait(
      lock, [&] { return budget.served_ == turn && budget.lent_ + bytes_ <= budget.most_; });
  ++budget.served_;
  budget.lent_ += bytes_;
  budget.changed_.notify_all();
}

MemoryBudget::Loan::~Loan() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.lent_ -= bytes_;
  budget_.changed_.notify_all();
}

}  // namespace bocage::imaging
