// `bocage serve --http`, and ways to talk to it.
#pragma once

#include <arpa/inet.h>
#include <fmt/core.h>
#include <httplib.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "tests/fixtures/process.h"

namespace bocage::test {

struct Reply {
  explicit Reply(const httplib::Result& result) {
    if (!result) throw std::runtime_error("no reply: " + to_string(result.error()));
    status = result->status;
    headers = result->headers;
    body = result->body;
  }

  nlohmann::json Json() const { return nlohmann::json::parse(body); }

  std::string Header(const std::string& name) const {
    const auto header = headers.find(name);
    return header == headers.end() ? "" : header->second;
  }

  // Such as "404 NOT_FOUND: there is no such path".
  std::string Failure() const {
    nlohmann::json error = Json().at("error");
    return fmt::format("{} {}: {}", status, error["status"].get<std::string>(),
                       error["message"].get<std::string>());
  }

  int status;
  httplib::Headers headers;
  std::string body;
};

void SendPathsAsTheyAre(auto& client) {
  // Later versions of httplib renamed it.
  if constexpr (requires { client.set_path_encode(false); }) {
    client.set_path_encode(false);
  } else {
    client.set_url_encode(false);
  }
}

class HttpServed {
 public:
  explicit HttpServed(std::vector<std::string> flags = {})
      : process(WithDefaults(std::move(flags))),
        port(std::stoi(process.AwaitLog(R"(https?://[0-9.]+:(\d+)/)"))),
        client("127.0.0.1", port) {
    SendPathsAsTheyAre(client);
    client.set_read_timeout(kPatienceSeconds);
  }

  Reply Send(const std::string& verb, const std::string& path, const std::string& body = "",
             const httplib::Headers& headers = {}) {
    httplib::Request request{.method = verb, .path = path, .headers = headers, .body = body};
    // What curl says of every body.
    if (!request.has_header("Content-Type")) {
      request.set_header("Content-Type", "application/x-www-form-urlencoded");
    }
    return Reply(client.send(request));
  }

  static constexpr int kPatienceSeconds = 120;

  const Scratch scratch;
  Process process;
  const int port;
  httplib::Client client;

 private:
  std::vector<std::string> WithDefaults(std::vector<std::string> flags) const {
    if (std::ranges::count(flags, "--http") == 0) flags.insert(flags.end(), {"--http", kFreePort});
    flags.insert(flags.begin(), {"serve", "--db", scratch / "db", "--listen", kFreePort});
    return flags;
  }

  static constexpr const char* kFreePort = "127.0.0.1:0";
};

// For what a well-behaved client would not send.
class RawClient {
 public:
  explicit RawClient(const HttpServed& server) : RawClient(server.port) {}
  explicit RawClient(int port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const timeval patience{.tv_sec = HttpServed::kPatienceSeconds};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      throw std::runtime_error("cannot connect");
    }
  }
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient() { close(socket_); }

  void Send(std::string_view bytes) const {
    send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  // Returns what comes until `mark` has or, with none, until the server closes.
  std::string Receive(std::string_view mark = "") const {
    std::string received;
    std::array<char, 4096> piece{};
    for (size_t searched = 0; mark.empty() || received.find(mark, searched) == std::string::npos;) {
      searched = received.size() - std::min(received.size(), mark.size());
      const ssize_t size = recv(socket_, piece.data(), piece.size(), 0);
      if (size <= 0) break;
      received.append(piece.data(), size);
    }
    return received;
  }

 private:
  int socket_;
};

}  // namespace bocage::test
