// How a client's calls are made. For this folder only.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/sync_stream.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "rpc/backoff.h"
#include "rpc/errors.h"
#include "rpc/transport.h"

namespace bocage {

// A request for a resource. The API calls that field `name`, `parent` or `collection`.
template <typename Request>
Request RequestFor(const std::string& resource) {
  Request request;
  if constexpr (requires { request.name(); }) request.set_name(resource);
  if constexpr (requires { request.parent(); }) request.set_parent(resource);
  if constexpr (requires { request.collection(); }) request.set_collection(resource);
  return request;
}

class Client::Connection {
 public:
  template <typename Stub, typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

  Connection(std::shared_ptr<grpc::Channel> channel, std::string server)
      : channel_(std::move(channel)), server_(std::move(server)) {}

  Connection WithTimeout(std::chrono::milliseconds timeout) const {
    Connection copy = *this;
    copy.timeout_ = timeout;
    return copy;
  }

  template <typename Stub, typename Request, typename Response>
  StatusOr<Response> Call(Method<Stub, Request, Response> method, const Request& request) const {
    Response response;
    RETURN_IF_ERROR(CallWithRetry([&](grpc::ClientContext& context, Clock::time_point start) {
      context.set_deadline(start + timeout_);
      context.AddMetadata(rpc::kRequestBytesKey, std::to_string(request.ByteSizeLong()));
      return (Stub(channel_).*method)(&context, request, &response);
    }));
    return response;
  }

  // For a request that only names a resource.
  template <typename Stub, typename Request, typename Response>
  StatusOr<Response> Call(Method<Stub, Request, Response> method,
                          const std::string& resource) const {
    return Call(method, RequestFor<Request>(resource));
  }

  // The items of every page.
  template <typename Stub, typename Request, typename Response, typename Item>
  StatusOr<std::vector<Item>> List(
      Method<Stub, Request, Response> method, const std::string& parent,
      google::protobuf::RepeatedPtrField<Item>* (Response::*items_of)()) const {
    auto request = RequestFor<Request>(parent);
    std::vector<Item> items;
    do {
      ASSIGN_OR_RETURN(Response page, Call(method, request));
      for (Item& item : *(page.*items_of)()) items.push_back(std::move(item));
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return items;
  }

  // Has no deadline, as streams can be long; keepalives detect a lost server. An
  // error from `take` ends the call.
  template <typename Stub, typename Request, typename Response, typename Take>
  Status Stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*,
                                                                              const Request&),
                const Request& request, Take take) const {
    Status taken;
    const Status ended =
        CallWithRetry([&](grpc::ClientContext& context, Clock::time_point /*start*/) {
          Stub stub(channel_);
          const auto stream = (stub.*method)(&context, request);
          for (Response response; taken.ok() && stream->Read(&response);) taken = take(response);
          if (!taken.ok()) context.TryCancel();
          return stream->Finish();
        });
    return taken.ok() ? ended : taken;
  }

  // A stream that may be started again. Given `on_lost_contact`, it calls that if the server goes
  // away, and waits for its return.
  template <typename StreamMethod, typename Request, typename Take>
  Status Follow(StreamMethod method, const Request& request, Take take,
                const std::function<void()>& on_lost_contact) const {
    // Enough for a server to be restarted.
    constexpr std::chrono::minutes kReconnectTimeout(5);
    auto last_heard = std::chrono::steady_clock::now();
    bool in_contact = true;
    for (rpc::Backoff backoff;; backoff.Pause()) {
      Status ended = Stream(method, request, [&](const auto& response) {
        last_heard = std::chrono::steady_clock::now();
        in_contact = true;
        backoff = {};
        take(response);
        return OkStatus();
      });
      if (!absl::IsUnavailable(ended) || !on_lost_contact ||
          std::chrono::steady_clock::now() > last_heard + kReconnectTimeout) {
        return ended;
      }
      if (std::exchange(in_contact, false)) on_lost_contact();
      channel_->WaitForConnected(Clock::now() + std::chrono::seconds(10));
    }
  }

 private:
  using Clock = std::chrono::system_clock;

  // Retries, with backoff, a call that the server refused as overloaded.
  template <typename Attempt>
  Status CallWithRetry(Attempt attempt) const {
    constexpr std::chrono::milliseconds kMaxRetryTime = std::chrono::minutes(10);
    const Clock::time_point start = Clock::now();
    for (rpc::Backoff backoff;; backoff.Pause()) {
      grpc::ClientContext context;
      const grpc::Status status = attempt(context, start);
      if (status.ok() || !context.GetServerTrailingMetadata().contains(rpc::kPushbackKey) ||
          Clock::now() > start + std::min(kMaxRetryTime, timeout_ / 2)) {
        return Explain(status);
      }
    }
  }

  Status Explain(const grpc::Status& status) const {
    // We cancel no call, but a server that is shutting down does.
    if (status.error_code() != grpc::StatusCode::UNAVAILABLE &&
        status.error_code() != grpc::StatusCode::CANCELLED) {
      return rpc::FromGrpc(status);
    }
    return Error(
        reason::kServerUnreachable,
        "cannot reach {}; check the address, and that both sides use TLS or neither does ({})",
        server_, status.error_message());
  }

  std::shared_ptr<grpc::Channel> channel_;
  std::string server_;
  std::chrono::milliseconds timeout_ = std::chrono::minutes(30);
};

}  // namespace bocage
