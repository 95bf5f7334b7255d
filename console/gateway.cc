#include "console/gateway.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <string>
#include <utility>

#include "console/call.h"
#include "console/errors.h"
#include "console/http_server.h"
#include "console/transcoding.h"
#include "rpc/limits.h"

namespace bocage::console {
namespace {

// Parsed, JSON can take many times its size.
constexpr int64_t kMostJsonBytes = 8 << 20;

std::string_view QueryOf(std::string_view target) {
  const size_t mark = target.find('?');
  return mark == std::string_view::npos ? "" : target.substr(mark + 1);
}

Status SendResult(const Endpoint& endpoint, Call& call, httplib::Response& response) {
  const std::unique_ptr<Message> message = NewMessage(*endpoint.method->output_type());
  while (call.Read(*message)) {
  }
  RETURN_IF_ERROR(call.Finish());
  ASSIGN_OR_RETURN(response.body, ResultOf(endpoint, *message));
  const std::string_view type = endpoint.route.media_type;
  response.set_header("Content-Type", type.empty() ? "application/json" : std::string(type));
  return OkStatus();
}

// Writes `message`, and the call's later ones.
Status WriteLines(Call& call, Message& message, httplib::DataSink& sink) {
  do {
    ASSIGN_OR_RETURN(const std::string line, ToJson(message));
    if (!sink.write(line.data(), line.size())) return absl::CancelledError();
  } while (call.Read(message));
  return call.Finish();
}

// A failure before the first message gets its HTTP status. A later one is the last line.
Status SendStream(const Endpoint& endpoint, const std::shared_ptr<Call>& call,
                  httplib::Response& response) {
  constexpr const char* kJsonLines = "application/x-ndjson";
  const std::shared_ptr<Message> message = NewMessage(*endpoint.method->output_type());
  if (!call->Read(*message)) {
    response.set_content("", kJsonLines);
    return call->Finish();
  }
  response.set_chunked_content_provider(kJsonLines, [=](size_t, httplib::DataSink& sink) {
    if (const Status status = Guarded([&] { return WriteLines(*call, *message, sink); });
        !status.ok()) {
      sink.os << ErrorJson(status);
    }
    sink.done();
    return true;
  });
  return OkStatus();
}

}  // namespace

Gateway::Gateway(std::shared_ptr<grpc::Channel> services, std::vector<Endpoint> endpoints,
                 const Options& options)
    : services_(std::move(services)),
      endpoints_(std::move(endpoints)),
      needs_token_(options.needs_token),
      most_body_bytes_(options.most_body_bytes),
      budget_(options.most_body_bytes) {}

Status Gateway::Answer(Exchange& exchange) {
  const httplib::Request& request = exchange.request();
  const std::string verb = request.method == "HEAD" ? "GET" : request.method;
  std::vector<std::string> verbs;
  for (const Endpoint& endpoint : endpoints_) {
    std::optional<std::string> name = endpoint.Match(request.path);
    if (!name) continue;
    if (endpoint.route.verb == verb) return Forward(endpoint, *std::move(name), exchange);
    verbs.emplace_back(endpoint.route.verb);
  }
  if (verbs.empty()) {
    return Error(Code::kNotFound, "there is no such path; /openapi.json lists them all");
  }
  exchange.response().set_header("Allow", absl::StrJoin(verbs, ", "));
  return WithHttpStatus(
      405, Error(Code::kUnimplemented, "this path takes {}", absl::StrJoin(verbs, " or ")));
}

Status Gateway::Forward(const Endpoint& endpoint, std::string name, Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string authorization, AuthorizationOf(exchange));
  std::unique_ptr<Message> request = NewMessage(*endpoint.method->input_type());
  RETURN_IF_ERROR(SetParameters(endpoint, QueryOf(exchange.request().target), *request));
  Body body(budget_);
  if (endpoint.route.verb == "POST") {
    const int64_t most_bytes = endpoint.body.empty() ? kMostJsonBytes : rpc::kMostFileBytes;
    RETURN_IF_ERROR(body.Read(exchange, std::min(most_bytes, most_body_bytes_)));
    RETURN_IF_ERROR(SetBody(endpoint, body.Take(), *request));
  }
  RETURN_IF_ERROR(SetName(endpoint, std::move(name), *request));
  const auto call = std::make_shared<Call>(services_, *endpoint.method, *request, authorization,
                                           [&exchange] { return exchange.IsAbandoned(); });
  request.reset();
  return endpoint.method->server_streaming() ? SendStream(endpoint, call, exchange.response())
                                             : SendResult(endpoint, *call, exchange.response());
}

// The services judge a token. A caller who has none is spared sending its body.
StatusOr<std::string> Gateway::AuthorizationOf(const Exchange& exchange) const {
  if (!needs_token_) return "";
  std::string header = exchange.request().get_header_value("Authorization");
  if (!header.empty() && std::ranges::all_of(header, absl::ascii_isprint)) return header;
  return Error(Code::kUnauthenticated,
               "the server needs a token; send the header 'Authorization: Bearer TOKEN'");
}

}  // namespace bocage::console
