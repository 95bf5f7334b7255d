#include "engine/tasks/worker_registry.h"

#include "monitoring/log.h"

namespace bocage::engine {

using monitoring::Level;

bool WorkerRegistry::Heartbeat(const WorkerInfo& worker, Time until) {
  const auto [member, is_new] = members_.try_emplace(worker.name);
  if (is_new) {
    connected_.insert(worker.name);
    Log(Level::kInfo, "a worker joined", {{"worker", worker.name}, {"threads", worker.threads}});
  }
  if (!connected_.contains(worker.name)) return false;
  member->second = {worker, until};
  return true;
}

void WorkerRegistry::Remove(const std::string& worker, Time now) {
  constexpr std::chrono::minutes kRemembered(1);
  connected_.erase(worker);
  Log(Level::kInfo, "a worker left", {{"worker", worker}});
  members_[worker] = {.until = now + kRemembered};
}

void WorkerRegistry::Expire(Time now) {
  std::erase_if(members_, [&](const auto& entry) {
    const auto& [name, member] = entry;
    if (member.until > now) return false;
    if (connected_.erase(name) > 0)
      Log(Level::kWarning, "a worker stopped answering", {{"worker", name}});
    return true;
  });
}

std::vector<WorkerInfo> WorkerRegistry::List() const {
  std::vector<WorkerInfo> workers;
  workers.reserve(connected_.size());
  for (const std::string& name : connected_) workers.push_back(members_.at(name).info);
  return workers;
}

int WorkerRegistry::CountThreads() const {
  int threads = 0;
  for (const auto& [name, member] : members_) threads += member.info.threads;
  return threads;
}

}  // namespace bocage::engine
