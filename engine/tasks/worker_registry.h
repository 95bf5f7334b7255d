#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/tasks/lease_board.h"

namespace bocage::engine {

struct WorkerInfo {
  std::string name;
  int threads = 0;
  bool remote = false;  // It is not in the coordinator's own process.
};

// The workers that have been heard from lately.
class WorkerRegistry {
 public:
  using Time = LeaseBoard::Time;

  // A worker counts as connected until `until`. Returns false for one that has left, whose last
  // calls may still arrive.
  bool Heartbeat(const WorkerInfo& worker, Time until);
  void Remove(const std::string& worker, Time now);
  // Forgets those whose time has run out.
  void Expire(Time now);

  const LeaseBoard::Names& connected() const { return connected_; }
  std::vector<WorkerInfo> List() const;
  int CountThreads() const;

 private:
  struct Member {
    WorkerInfo info;
    Time until;
  };

  std::map<std::string, Member> members_;  // Also those that have just left.
  LeaseBoard::Names connected_;
};

}  // namespace bocage::engine
