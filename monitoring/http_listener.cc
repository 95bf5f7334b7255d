#include "monitoring/http_listener.h"

#include <httplib.h>

#include <utility>

namespace bocage::monitoring {

StatusOr<std::unique_ptr<HttpListener>> HttpListener::Start(std::unique_ptr<httplib::Server> server,
                                                            const rpc::Address& address,
                                                            int threads) {
  server->new_task_queue = [threads] { return new httplib::ThreadPool(threads); };
  server->set_tcp_nodelay(true);
  // By default a second server could take the same port.
  server->set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  // By default the caller would get the exception's text.
  server->set_exception_handler([](const httplib::Request&, httplib::Response& response,
                                   const std::exception_ptr&) { response.status = 500; });
  rpc::Address bound = address;
  if (address.port == 0) bound.port = server->bind_to_any_port(address.host);
  if (address.port == 0 ? bound.port < 0 : !server->bind_to_port(address.host, address.port)) {
    return Error(Code::kUnavailable, "cannot listen on {}; the port may be taken",
                 address.ToString());
  }
  return std::unique_ptr<HttpListener>(new HttpListener(std::move(server), std::move(bound)));
}

HttpListener::HttpListener(std::unique_ptr<httplib::Server> server, rpc::Address address)
    : server_(std::move(server)), address_(std::move(address)), thread_([this] {
        server_->listen_after_bind();
        ended_ = true;
      }) {}

HttpListener::~HttpListener() {
  // A server that has not started yet would not hear.
  while (!server_->is_running() && !ended_) std::this_thread::yield();
  server_->stop();
}

}  // namespace bocage::monitoring
