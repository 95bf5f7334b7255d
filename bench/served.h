#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "client/client.h"
#include "coordinator/coordinator.h"

namespace bocage::bench {

// A real coordinator on loopback, with a temporary database that holds a folder of classes.
class Served {
 public:
  Served(const std::string& folder, int threads);
  ~Served();

  coordinator::Coordinator& coordinator() const { return *coordinator_; }
  std::string address() const { return fmt::format("127.0.0.1:{}", coordinator_->port()); }
  Client client() const { return Client(address()); }
  // The bytes of the folder's images.
  const std::vector<std::string>& files() const { return files_; }

 private:
  std::filesystem::path database_;
  std::unique_ptr<coordinator::Coordinator> coordinator_;
  std::vector<std::string> files_;
};

}  // namespace bocage::bench
