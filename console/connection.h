#pragma once

#include <httplib.h>
#include <openssl/bio.h>
#include <openssl/ssl.h>

#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/base/status.h"
#include "rpc/credentials.h"

namespace bocage::console {

using TlsContext = std::shared_ptr<SSL_CTX>;

// With no certificate, null.
StatusOr<TlsContext> MakeTlsContext(const rpc::Identity& identity);

// A client's socket, with or without TLS. Unlike the library's own streams, it bounds what is read
// and ends every wait once the server stops. It closes the socket.
class Connection final : public httplib::Stream {
 public:
  using Clock = std::chrono::steady_clock;

  Connection(int socket, const TlsContext& tls, std::function<bool()> stopping);

  // Whether there is something to read, now or within `time`.
  bool AwaitInput(Clock::duration time) const;

  // Reads fail once they have taken this many more bytes, or this much more time.
  void Allow(size_t bytes, Clock::duration time);

  // What has been read since Allow.
  const std::string& taken() const { return taken_; }

  // Whether the client has hung up, or the server is stopping.
  bool IsAbandoned() const;

  // Drops input for a moment. Closing on unread input could lose the client its answer.
  void Linger();

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* bytes, size_t size) override;
  ssize_t write(const char* bytes, size_t size) override;
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  // The library asks only to turn away numbers that are too high for `select`.
  socket_t socket() const override { return INVALID_SOCKET; }

 private:
  bool Await(short events, Clock::time_point deadline) const;
  // Repeats a read or a write until it moves some bytes, and returns how many, or -1.
  int Persist(const std::function<int()>& transfer, Clock::time_point deadline);

  int socket_;
  std::unique_ptr<BIO, decltype(&BIO_free_all)> channel_;
  std::function<bool()> stopping_;
  std::array<char, 1 << 16> buffer_{};
  std::span<const char> unread_;
  std::string taken_;
  size_t allowance_ = 0;
  Clock::time_point read_deadline_;
};

}  // namespace bocage::console
