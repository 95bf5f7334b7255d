#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "core/base/status.h"
#include "rpc/address.h"

namespace httplib {
class Server;
}

namespace bocage::monitoring {

// Runs an HTTP server, with settings safer than the library's, until it is destroyed.
class HttpListener {
 public:
  // `server` has its routes. Each open connection takes one of the threads. Port 0 picks a free
  // one.
  static StatusOr<std::unique_ptr<HttpListener>> Start(std::unique_ptr<httplib::Server> server,
                                                       const rpc::Address& address, int threads);
  ~HttpListener();

  const rpc::Address& address() const { return address_; }

 private:
  HttpListener(std::unique_ptr<httplib::Server> server, rpc::Address address);

  std::unique_ptr<httplib::Server> server_;
  rpc::Address address_;
  std::atomic<bool> ended_ = false;
  std::jthread thread_;
};

}  // namespace bocage::monitoring
