#pragma once

#include <httplib.h>

#include <atomic>
#include <functional>
#include <string_view>

#include "console/connection.h"

namespace bocage::console {

// A request, whose body has not been read, and its response.
class Exchange {
 public:
  using Receiver = std::function<bool(std::string_view piece)>;

  const httplib::Request& request() const { return *request_; }
  httplib::Response& response() const { return *response_; }

  // Hands over the body, unchunked and decompressed, until `receive` says no. Returns whether it
  // handed over all.
  bool ReadBody(const Receiver& receive);

  // Whether nobody waits for the response any more.
  bool IsAbandoned() const { return connection_.IsAbandoned(); }

 private:
  friend class HttpServer;

  explicit Exchange(Connection& connection) : connection_(connection) {}

  void Prepare(httplib::Request& request);

  Connection& connection_;
  const httplib::Request* request_ = nullptr;
  httplib::Response* response_ = nullptr;
  const httplib::ContentReader* reader_ = nullptr;
  bool expects_continue_ = false;
  bool read_whole_ = false;
};

// The library's server, with a loop of our own for each connection. The library's loop takes a
// refused request's unread body for the next request, so a website could slip a request past the
// checks on its origin. It also reads headers without bound, and lets idle clients delay a stop.
class HttpServer final : public httplib::Server {
 public:
  static constexpr int kThreads = 128;

  // `handle` gets every request that is well formed. Only a POST's body can be read.
  HttpServer(TlsContext tls, std::function<void(Exchange&)> handle);

 private:
  bool process_and_close_socket(socket_t socket) override;
  bool AwaitRequest(const Connection& connection) const;
  void Handle(const httplib::Request& request, httplib::Response& response,
              const httplib::ContentReader* reader) const;

  // The library's handlers are told nothing of their connection, but run on its thread.
  static thread_local Exchange* current_;

  TlsContext tls_;
  std::function<void(Exchange&)> handle_;
  std::atomic<int> connections_ = 0;
};

}  // namespace bocage::console
