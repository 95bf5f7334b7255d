#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bocage::rpc {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7411";

struct Address {
  // HOST:PORT, with an IPv6 host in brackets.
  static std::optional<Address> Parse(std::string_view text);

  std::string ToString() const;

  // Whether only this machine can be meant. No name is looked up.
  bool IsLoopback() const;

  std::string host;  // Without brackets.
  int port = 0;
};

// A Unix socket as gRPC names it, given its absolute path.
std::string SocketAddress(const std::string& path);
bool IsSocketAddress(std::string_view address);

}  // namespace bocage::rpc
