#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "core/base/status.h"
#include "rpc/credentials.h"
#include "rpc/limits.h"
#include "rpc/tokens.h"
#include "store/database.h"

namespace grpc {
class Channel;
}

namespace bocage::monitoring {
class Metrics;
}

namespace bocage::coordinator {

struct Options {
  std::filesystem::path database;
  store::Access access = store::Access::kCreate;
  // HOST:PORT, where port 0 picks a free one. If given, this is a server, and it resumes unfinished
  // runs and indexing. If empty, only this process can reach it.
  std::string listen;
  // In place of `listen`: a Unix socket's address, for the one program that owns this process. No
  // run is resumed, and destruction cancels the calls in hand.
  std::string socket;
  // For decoding, classifying and searching.
  int threads = 1;

  rpc::Identity identity;
  rpc::Tokens tokens;

  // HOST:PORT. If given, this is a read replica of that coordinator, with its copy in `database`.
  std::string follow;
  rpc::Credentials follow_credentials;

  // How long a worker may be silent before its tasks go to others.
  std::chrono::milliseconds lease_time{10'000};
  // Queries in flight, and as many changes; zero means 8 for each thread, and at least 32.
  int max_calls = 0;
  // Of the large requests in flight together, and so of any one.
  int64_t max_request_bytes = rpc::kMaxMessageBytes;
  // Of the latest writes, which a replica can catch up on without a new copy.
  int64_t max_backlog_bytes = 128 << 20;
};

// Owns a database and serves every RPC on it, until it is destroyed. Destruction lets the calls in
// hand finish.
class Coordinator {
 public:
  static StatusOr<std::unique_ptr<Coordinator>> Start(const Options& options);
  virtual ~Coordinator() = default;

  // Calls need tokens as they do from outside.
  virtual std::shared_ptr<grpc::Channel> ConnectInProcess() = 0;
  // With a worker's token.
  virtual std::shared_ptr<grpc::Channel> ConnectWorker() = 0;

  // The port that it listens on, or zero.
  virtual int port() const = 0;

  // A replica is ready once it has caught up and loaded its indexes.
  virtual bool ready() const = 0;

  virtual monitoring::Metrics& metrics() = 0;
};

}  // namespace bocage::coordinator
