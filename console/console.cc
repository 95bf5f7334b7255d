#include "console/console.h"

#include <httplib.h>

#include <algorithm>
#include <utility>

#include "console/assets.h"
#include "console/errors.h"
#include "console/gateway.h"
#include "console/http_server.h"
#include "console/site_guard.h"

namespace bocage::console {
namespace {

httplib::Headers SafetyHeaders() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
           "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'; trusted-types 'none'"},
          {"Cache-Control", "no-store"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Referrer-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"},
          {"X-Frame-Options", "DENY"}};
}

const Asset* FindAsset(const httplib::Request& request) {
  if (request.method != "GET" && request.method != "HEAD") return nullptr;
  const std::string path = request.path == "/" ? "/index.html" : request.path;
  const auto asset = std::ranges::find(Assets(), path, &Asset::path);
  return asset == Assets().end() ? nullptr : &*asset;
}

Status Serve(const Options& options, Gateway& gateway, Exchange& exchange) {
  RETURN_IF_ERROR(CheckHost(exchange.request(), options));
  RETURN_IF_ERROR(CheckOrigin(exchange.request()));
  const Asset* asset = FindAsset(exchange.request());
  if (asset == nullptr) return gateway.Answer(exchange);
  exchange.response().set_content(asset->content.data(), asset->content.size(),
                                  std::string(asset->media_type));
  return OkStatus();
}

// For the requests that the library turns away itself.
void ExplainRefusal(const httplib::Request& /*request*/, httplib::Response& response) {
  if (!response.body.empty()) return;
  const Status cause = Error(Code::kInvalidArgument,
                             "the request is not well-formed HTTP, or its URL or a header is too "
                             "long; percent-encode spaces and '?' in parameters");
  SetError(WithHttpStatus(response.status, cause), response);
}

}  // namespace

StatusOr<std::unique_ptr<monitoring::HttpListener>> Start(std::shared_ptr<grpc::Channel> services,
                                                          const Options& options) {
  ASSIGN_OR_RETURN(TlsContext tls, MakeTlsContext(options.identity));
  ASSIGN_OR_RETURN(std::vector<Endpoint> endpoints,
                   Endpoint::All(*google::protobuf::DescriptorPool::generated_pool()));
  auto gateway = std::make_shared<Gateway>(std::move(services), std::move(endpoints), options);
  auto server = std::make_unique<HttpServer>(std::move(tls), [=](Exchange& exchange) {
    const Status status = Guarded([&] { return Serve(options, *gateway, exchange); });
    if (!status.ok()) SetError(status, exchange.response());
  });
  server->set_default_headers(SafetyHeaders());
  server->set_error_handler(httplib::Server::Handler(ExplainRefusal));
  return monitoring::HttpListener::Start(std::move(server), options.listen, HttpServer::kThreads);
}

}  // namespace bocage::console
