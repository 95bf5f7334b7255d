#include "coordinator/services/call_dispatcher.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <chrono>

#include "coordinator/coordinator.h"
#include "engine/engine.h"
#include "monitoring/log.h"
#include "rpc/errors.h"
#include "rpc/transport.h"

namespace bocage::coordinator {
namespace {

using monitoring::Level;

// How long a request waits, unread, for room.
constexpr std::chrono::seconds kMaxWait(5);

int MaxCalls(const Options& options) {
  return options.max_calls > 0 ? options.max_calls : std::max(32, 8 * options.threads);
}

std::string HeaderOf(const grpc::ServerContext& context, const char* key) {
  const auto header = context.client_metadata().find(key);
  if (header == context.client_metadata().end()) return {};
  return {header->second.data(), header->second.size()};
}

// A refusal that tells the client to try again.
Status Overloaded(grpc::ServerContext& context) {
  context.AddTrailingMetadata(rpc::kPushbackKey, "50");
  return Error(reason::kOverloaded, "the server is overloaded; try again later");
}

Level LevelOf(const Status& status) {
  if (absl::IsInternal(status) || absl::IsDataLoss(status)) return Level::kError;
  const bool refused = absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
  return refused ? Level::kWarning : Level::kDebug;
}

}  // namespace

CallDispatcher::CallDispatcher(const Options& options, rpc::Tokens tokens,
                               monitoring::Metrics& metrics)
    : tokens_(std::move(tokens)),
      is_replica_(!options.follow.empty()),
      is_server_(!options.listen.empty()),
      max_request_bytes_(std::min<int64_t>(rpc::kMaxMessageBytes, options.max_request_bytes)),
      admission_(MaxCalls(options), options.max_request_bytes),
      count_call_(metrics.AddCounter("calls_total", "Calls ended, by method and status code.")),
      time_call_(metrics.AddTimer("call_seconds", "How long successful calls took, by method.")) {
  metrics.AddGauge("calls_in_hand", "Calls being served, waiting ones included.",
                   [this] { return calls_in_hand(); });
  metrics.AddGauge("calls_arriving", "Calls whose files are being read, or wait for room.",
                   [this] { return calls_arriving_.load(); });
}

std::shared_ptr<engine::Engine> CallDispatcher::Swap(std::shared_ptr<engine::Engine> engine) {
  const std::lock_guard lock(mutex_);
  return std::exchange(engine_, std::move(engine));
}

grpc::Status CallDispatcher::Serve(grpc::ServerContext* context, const MethodPolicy& policy,
                                   const google::protobuf::Message& request,
                                   const std::function<Status(const CallContext&)>& work,
                                   const std::function<bool()>& read) {
  const auto start = std::chrono::steady_clock::now();
  const Status status = Guarded([&] { return Admit(*context, policy, request, work, read); });
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  const std::string method(absl::StripSuffix(request.GetDescriptor()->name(), "Request"));
  const std::string code = absl::StatusCodeToString(status.code());
  count_call_({{"method", method}, {"code", code}});
  if (status.ok()) {
    time_call_({{"method", method}}, taken.count());
  } else {
    Log(LevelOf(status), "a call failed",
        {{"method", method}, {"peer", context->peer()}, {"code", code}, {"cause", status}});
  }
  return rpc::ToGrpc(status);
}

Status CallDispatcher::Admit(grpc::ServerContext& context, const MethodPolicy& policy,
                             const google::protobuf::Message& request,
                             const std::function<Status(const CallContext&)>& work,
                             const std::function<bool()>& read) {
  if (policy.coordinator && is_replica_) {
    return Error(reason::kReadReplica,
                 "this server is a read replica; changes and training go to its coordinator");
  }
  RETURN_IF_ERROR(tokens_.Check(HeaderOf(context, rpc::kAuthorizationKey), policy.role));
  Admission::Place room;
  Admission::Place place;
  if (policy.lane) {
    ASSIGN_OR_RETURN(room, Receive(context, *policy.lane, request, read));
    place = admission_.Enter(*policy.lane);
    if (place == nullptr) return Overloaded(context);
  }
  ++calls_in_hand_;
  const absl::Cleanup leave = [this] { --calls_in_hand_; };
  if (context.deadline() < std::chrono::system_clock::now()) return engine::CancelledError();
  std::unique_lock lock(mutex_);
  const std::shared_ptr<engine::Engine> held = engine_;
  lock.unlock();
  if (held == nullptr) return Error(Code::kUnavailable, "this replica has no copy yet");
  return work({*held, [&context] { return context.IsCancelled(); }, is_server_});
}

StatusOr<Admission::Place> CallDispatcher::Receive(grpc::ServerContext& context,
                                                   Admission::Lane lane,
                                                   const google::protobuf::Message& request,
                                                   const std::function<bool()>& read) {
  Admission::Place room;
  int64_t stated = 0;
  if (read) {
    ++calls_arriving_;
    const absl::Cleanup arrive = [this] { --calls_arriving_; };
    const auto gives_up = [&, end = std::chrono::steady_clock::now() + kMaxWait] {
      return context.IsCancelled() || std::chrono::steady_clock::now() > end;
    };
    if (!absl::SimpleAtoi(HeaderOf(context, rpc::kRequestBytesKey), &stated)) stated = 0;
    if (stated > max_request_bytes_) {
      return Error(reason::kRequestTooLarge,
                   "the request has {} bytes, and this server takes at most {}", stated,
                   max_request_bytes_);
    }
    room = stated > 0 ? admission_.Reserve(lane, stated, gives_up)
                      : admission_.AwaitTurn(lane, gives_up);
    if (room == nullptr) return Overloaded(context);
    if (!read()) {
      if (context.IsCancelled()) return engine::CancelledError();
      return Error(Code::kInvalidArgument, "the request is missing, malformed or too large");
    }
  }
  const auto bytes = static_cast<int64_t>(request.ByteSizeLong());
  if (stated > 0 && bytes <= stated) return room;
  room.reset();
  room = admission_.Charge(bytes);
  if (room == nullptr) return Overloaded(context);
  return room;
}

}  // namespace bocage::coordinator
