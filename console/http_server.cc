#include "console/http_server.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <chrono>
#include <utility>

namespace bocage::console {
namespace {

// A client may send this much for its headers, and then between two pieces of its body.
constexpr size_t kMostBytesAtOnce = 1 << 16;
constexpr std::chrono::seconds kMostTimeAtOnce(20);

constexpr std::chrono::milliseconds kIdleStep(500);
constexpr int kIdleSteps = 60;

// The library percent-decodes headers, and a token may hold a percent sign.
void RestoreAuthorization(const std::string& head, httplib::Request& request) {
  constexpr absl::string_view kStart = "Authorization:";
  request.headers.erase("Authorization");
  for (const absl::string_view line : absl::StrSplit(head, "\r\n")) {
    if (!absl::StartsWithIgnoreCase(line, kStart)) continue;
    request.headers.emplace("Authorization",
                            absl::StripAsciiWhitespace(line.substr(kStart.size())));
  }
}

}  // namespace

void Exchange::Prepare(httplib::Request& request) {
  RestoreAuthorization(connection_.taken(), request);
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding")) {
    request.set_header("Content-Length", "0");  // Or the library would read until the end.
  }
  read_whole_ = request.get_header_value("Content-Length") == "0" &&
                request.get_header_value_count("Content-Length") == 1 &&
                !request.has_header("Transfer-Encoding");
  // The client is told to go on only once its body is wanted.
  expects_continue_ = request.headers.erase("Expect") > 0;
  // The library would compress with Brotli's slowest setting, and cut errors to the range.
  request.headers.erase("Accept-Encoding");
  request.ranges.clear();
}

bool Exchange::ReadBody(const Receiver& receive) {
  if (read_whole_ || reader_ == nullptr) return read_whole_;
  constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
  if (expects_continue_) connection_.write(kContinue.data(), kContinue.size());
  connection_.Allow(kMostBytesAtOnce, kMostTimeAtOnce);
  read_whole_ = (*reader_)([&](const char* bytes, size_t size) {
    if (size > 0) connection_.Allow(kMostBytesAtOnce, kMostTimeAtOnce);
    return receive({bytes, size});
  });
  return read_whole_;
}

thread_local Exchange* HttpServer::current_ = nullptr;

HttpServer::HttpServer(TlsContext tls, std::function<void(Exchange&)> handle)
    : tls_(std::move(tls)), handle_(std::move(handle)) {
  using httplib::Request;
  using httplib::Response;
  set_pre_routing_handler([this](const Request& request, Response& response) {
    if (request.method == "POST") return HandlerResponse::Unhandled;
    Handle(request, response, nullptr);
    return HandlerResponse::Handled;
  });
  Post(R"([\s\S]*)",
       [this](const Request& request, Response& response, const httplib::ContentReader& reader) {
         Handle(request, response, &reader);
       });
  set_post_routing_handler([](const Request&, Response& response) {
    response.headers.erase("Keep-Alive");
    response.headers.erase("Accept-Ranges");
    if (!current_->read_whole_ && !response.has_header("Connection")) {
      response.set_header("Connection", "close");
    }
  });
}

void HttpServer::Handle(const httplib::Request& request, httplib::Response& response,
                        const httplib::ContentReader* reader) const {
  current_->request_ = &request;
  current_->response_ = &response;
  current_->reader_ = reader;
  handle_(*current_);
}

bool HttpServer::AwaitRequest(const Connection& connection) const {
  for (int step = 0; step < kIdleSteps; ++step) {
    if (connection.AwaitInput(kIdleStep)) return true;
    if (connections_ == kThreads) break;  // Another client may be waiting for this thread.
  }
  return false;
}

bool HttpServer::process_and_close_socket(socket_t socket) {
  ++connections_;
  Connection connection(socket, tls_, [this] { return svr_sock_ == INVALID_SOCKET; });
  bool closing = false;
  while (!closing && AwaitRequest(connection)) {
    Exchange exchange(connection);
    current_ = &exchange;
    connection.Allow(kMostBytesAtOnce, kMostTimeAtOnce);
    const bool answered =
        process_request(connection, /*close_connection=*/connections_ == kThreads, closing,
                        [&](httplib::Request& request) { exchange.Prepare(request); });
    current_ = nullptr;
    if (answered && !exchange.read_whole_) connection.Linger();
    closing = closing || !answered || !exchange.read_whole_;
  }
  --connections_;
  return true;
}

}  // namespace bocage::console
