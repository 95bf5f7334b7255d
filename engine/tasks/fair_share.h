#pragma once

#include <chrono>

#include "engine/tasks/lease_board.h"

namespace bocage::engine {

// Shares workers' time evenly between two kinds of work, however long their tasks are. A `lead` is
// how many more tasks of the first kind are leased than of the second. It reads no clock.
class FairShare {
 public:
  using Time = LeaseBoard::Time;

  // Whether the first kind will have had no more than its half a second from now.
  bool IsTurnOfFirst(int lead, Time now) const { return Excess(now) + lead <= 0; }

  // Call it whenever a worker has asked. If the kind whose turn it was had no task, it is owed
  // nothing.
  void Record(int lead, bool turn_was_taken, Time now) {
    excess_ = turn_was_taken ? Excess(now) : 0;
    lead_ = lead;
    recorded_ = now;
  }

 private:
  double Excess(Time now) const {
    return excess_ + lead_ * std::chrono::duration<double>(now - recorded_).count();
  }

  double excess_ = 0;  // The first kind's seconds of a worker's thread, less the second's.
  int lead_ = 0;
  Time recorded_;
};

}  // namespace bocage::engine
