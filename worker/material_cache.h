#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "bocage/cluster/v1/tasks.pb.h"

namespace bocage::worker {

// Keeps what a worker has derived from a task's material, for the next tasks that share it. This is
// nearly all of a worker's memory, so it holds at most two, however many threads there are.
class MaterialCache {
 public:
  // Waits for room if need be. Equal materials must be asked for as the same type.
  template <typename Derived, typename... Arguments>
  std::shared_ptr<Derived> Get(const cluster::v1::Material& material, Arguments... arguments) {
    return std::static_pointer_cast<Derived>(
        Borrow(material, [&] { return std::make_shared<Derived>(arguments...); }));
  }

  // Frees what no task is using.
  void Trim();

 private:
  struct Entry {
    std::shared_ptr<void> derived;
    int users = 0;
  };

  std::shared_ptr<void> Borrow(const cluster::v1::Material& material,
                               const std::function<std::shared_ptr<void>()>& make);
  void EraseUnused();

  std::mutex mutex_;
  std::condition_variable returned_;
  std::map<std::string, Entry> entries_;
};

}  // namespace bocage::worker
