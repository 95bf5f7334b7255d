#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "store/replica_folder.h"

namespace grpc {
class Channel;
}

namespace bocage::cluster::v1 {
class FollowResponse;
}

namespace bocage::coordinator {

class Front;
class ThreadPool;
struct Holdings;

// Keeps a replica's copy up with its coordinator's database, and gives it to the front, until it is
// destroyed. It waits for a coordinator that cannot be reached.
class Follower {
 public:
  // `on_ready` is called once, when the copy first has every write.
  Follower(std::shared_ptr<grpc::Channel> coordinator, store::ReplicaFolder folder, Front& front,
           ThreadPool& pool, std::function<void()> on_ready);

  // As of the last message.
  uint64_t writes_behind() const { return writes_behind_; }
  // Since the copy was last known to have every write.
  double SecondsBehind() const;

 private:
  using Clock = std::chrono::steady_clock;

  void Run(const std::stop_token& stop);
  Status Follow(const std::stop_token& stop);
  Status Apply(cluster::v1::FollowResponse& response, std::unique_ptr<store::Database>& incoming);
  void Adopt(std::unique_ptr<store::Database> copy);

  const std::shared_ptr<grpc::Channel> coordinator_;
  store::ReplicaFolder folder_;
  Front& front_;
  ThreadPool& pool_;
  std::function<void()> on_ready_;
  std::shared_ptr<Holdings> holdings_;
  std::vector<std::shared_ptr<Holdings>> displaced_;
  bool has_older_copies_ = false;
  bool in_contact_ = false;
  bool copy_is_broken_ = false;
  Code last_failure_ = Code::kOk;
  std::atomic<uint64_t> writes_behind_ = 0;
  std::atomic<Clock::time_point> caught_up_ = Clock::now();
  std::jthread thread_;
};

}  // namespace bocage::coordinator
