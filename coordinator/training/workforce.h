#pragma once

#include <map>
#include <string>

#include "bocage/cluster/v1/tasks.pb.h"
#include "coordinator/training/lease_board.h"

namespace bocage::coordinator {

// The workers that have been heard from lately.
class Workforce {
 public:
  using Time = LeaseBoard::Time;

  // A worker counts as connected until `until`. Returns false for one that has left: this is a call
  // that was on its way.
  bool Hear(const cluster::v1::WorkerInfo& worker, Time until);
  void Dismiss(const std::string& worker, Time now);
  // Forgets those that have fallen silent.
  void Expire(Time now);

  const LeaseBoard::Names& connected() const { return connected_; }
  int ThreadsOf(const std::string& worker) const { return members_.at(worker).threads; }

 private:
  struct Member {
    int threads = 0;
    Time until;
  };

  std::map<std::string, Member> members_;  // Also those that have just left.
  LeaseBoard::Names connected_;
};

}  // namespace bocage::coordinator
