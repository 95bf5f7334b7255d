#include "rpc/address.h"

#include <absl/strings/ascii.h>
#include <arpa/inet.h>
#include <fmt/core.h>

#include <charconv>
#include <cstdint>

namespace bocage::rpc {

std::optional<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), port);
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (error != std::errc() || end != text.end() || host.empty() ||
      host.find_first_of(bracketed ? "/" : "/:") != std::string_view::npos) {
    return std::nullopt;
  }
  return Address{std::string(host), port};
}

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool Address::IsLoopback() const {
  if (in_addr v4{}; inet_pton(AF_INET, host.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (in6_addr v6{}; inet_pton(AF_INET6, host.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return absl::AsciiStrToLower(host) == "localhost";
}

std::string SocketAddress(const std::string& path) {
  std::string address = "unix:";
  for (const char letter : path) {
    const bool is_plain = letter == '/' || absl::ascii_isalnum(letter);
    address +=
        is_plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<uint8_t>(letter));
  }
  return address;
}

bool IsSocketAddress(std::string_view address) { return address.starts_with("unix:/"); }

}  // namespace bocage::rpc
