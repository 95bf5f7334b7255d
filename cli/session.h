#pragma once

#include <memory>
#include <string>

#include "cli/secrets.h"
#include "client/client.h"

namespace bocage::coordinator {
class Coordinator;
}
namespace bocage::worker {
class Worker;
}

namespace bocage::cli {

// The options that commands share.
struct Common {
  std::string database = "bocage.db";
  std::string server;
  std::string collection = "default";
  int threads = 1;
  ClientSecrets secrets;
};

// A command's client: of the server that was named or, without one, of a coordinator and workers
// that live in this process for as long as the session.
class Session {
 public:
  enum class Use : uint8_t { kRead, kChange, kCreate };

  static StatusOr<Session> Open(const Common& common, Use use, bool with_worker = false);

  Session(Session&&) noexcept;
  ~Session();

  const Client& client() const { return client_; }

 private:
  Session(std::unique_ptr<coordinator::Coordinator> coordinator,
          std::unique_ptr<worker::Worker> worker, Client client);

  std::unique_ptr<coordinator::Coordinator> coordinator_;
  std::unique_ptr<worker::Worker> worker_;
  Client client_;
};

}  // namespace bocage::cli
