#include "monitoring/endpoint.h"

#include <httplib.h>

#include <utility>

namespace bocage::monitoring {

StatusOr<std::unique_ptr<HttpListener>> StartEndpoint(const rpc::Address& address,
                                                      const Metrics& metrics,
                                                      std::function<bool()> is_ready) {
  using httplib::Request;
  using httplib::Response;
  auto server = std::make_unique<httplib::Server>();
  // A scraper's idle connection must not hold a thread that a probe needs.
  server->set_keep_alive_max_count(1);
  // This comes before a body would be read, so none ever is.
  server->set_pre_routing_handler(
      [&metrics, is_ready = std::move(is_ready)](const Request& request, Response& response) {
        if (request.path == "/metrics") {
          response.set_content(metrics.Text(), "text/plain; version=0.0.4");
        } else if (request.path == "/livez" || request.path == "/readyz") {
          const bool well = request.path == "/livez" || is_ready();
          response.status = well ? 200 : 503;
          response.set_content(well ? "ok\n" : "not ready\n", "text/plain");
        } else {
          response.status = 404;
        }
        return httplib::Server::HandlerResponse::Handled;
      });
  return HttpListener::Start(std::move(server), address, /*threads=*/8);
}

}  // namespace bocage::monitoring
