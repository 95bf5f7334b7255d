#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/base/status.h"
#include "store/database.h"

namespace grpc {
class Channel;
}

namespace bocage::coordinator {

struct Options {
  std::filesystem::path database;
  store::Access access = store::Access::kCreate;
  // HOST:PORT, where port 0 picks a free one. If given, this is a server, and it resumes unfinished
  // runs. If empty, only this process can reach it.
  std::string listen;
  // For decoding, classifying and searching.
  int threads = 1;
};

// Owns a database and serves every RPC on it, until it is destroyed.
class Coordinator {
 public:
  static StatusOr<std::unique_ptr<Coordinator>> Start(const Options& options);
  virtual ~Coordinator() = default;

  virtual std::shared_ptr<grpc::Channel> ConnectInProcess() = 0;

  // The port that it listens on, or zero.
  virtual int port() const = 0;
};

}  // namespace bocage::coordinator
