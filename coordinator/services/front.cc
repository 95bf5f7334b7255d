#include "coordinator/services/front.h"

#include <absl/strings/strip.h>

#include <algorithm>
#include <chrono>

#include "coordinator/coordinator.h"
#include "coordinator/holdings.h"
#include "monitoring/log.h"
#include "rpc/errors.h"
#include "rpc/transport.h"

namespace bocage::coordinator {
namespace {

using monitoring::Level;

int MostCalls(const Options& options) {
  return options.most_calls > 0 ? options.most_calls : std::max(32, 8 * options.threads);
}

std::string_view AuthorizationOf(const grpc::ServerContext& context) {
  const auto header = context.client_metadata().find(rpc::kAuthorizationKey);
  if (header == context.client_metadata().end()) return {};
  return {header->second.data(), header->second.size()};
}

Level LevelOf(const Status& status) {
  if (absl::IsInternal(status) || absl::IsDataLoss(status)) return Level::kError;
  const bool refused = absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status);
  return refused ? Level::kWarning : Level::kDebug;
}

}  // namespace

Front::Front(const Options& options, rpc::Tokens tokens, ThreadPool& pool,
             monitoring::Metrics& metrics)
    : tokens_(std::move(tokens)),
      is_replica_(!options.follow.empty()),
      pool_(pool),
      admission_(MostCalls(options), options.most_request_bytes),
      count_call_(metrics.AddCounter("calls_total", "Calls ended, by method and status code.")),
      time_call_(metrics.AddTimer("call_seconds", "How long successful calls took, by method.")) {
  metrics.AddGauge("calls_in_hand", "Calls being served, waiting ones included.",
                   [this] { return calls_in_hand(); });
}

std::shared_ptr<Holdings> Front::Swap(std::shared_ptr<Holdings> holdings) {
  const std::lock_guard lock(mutex_);
  return std::exchange(holdings_, std::move(holdings));
}

grpc::Status Front::Serve(grpc::ServerContext* context, const Needs& needs,
                          const google::protobuf::Message& request,
                          const std::function<Status(const Grounds&)>& work) {
  const auto start = std::chrono::steady_clock::now();
  ++calls_in_hand_;
  const Status status = Guarded([&] { return Admit(*context, needs, request, work); });
  --calls_in_hand_;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  const std::string method(absl::StripSuffix(request.GetDescriptor()->name(), "Request"));
  const std::string code = absl::StatusCodeToString(status.code());
  count_call_({{"method", method}, {"code", code}});
  if (status.ok()) {
    time_call_({{"method", method}}, taken.count());
  } else {
    Log(LevelOf(status), "a call failed",
        {{"method", method},
         {"peer", context->peer()},
         {"code", code},
         {"cause", MessageOf(status)}});
  }
  return rpc::ToGrpc(status);
}

Status Front::Admit(grpc::ServerContext& context, const Needs& needs,
                    const google::protobuf::Message& request,
                    const std::function<Status(const Grounds&)>& work) {
  if (needs.coordinator && is_replica_) {
    return Error(Code::kFailedPrecondition,
                 "this server is a read replica; changes and training go to its coordinator");
  }
  RETURN_IF_ERROR(tokens_.Check(AuthorizationOf(context), needs.role));
  Admission::Place place;
  if (needs.lane) {
    place = admission_.Enter(*needs.lane, static_cast<int64_t>(request.ByteSizeLong()));
    if (place == nullptr) {
      context.AddTrailingMetadata(rpc::kPushbackKey, "50");
      return Error(Code::kResourceExhausted, "the server is overloaded; try again later");
    }
  }
  if (context.deadline() < std::chrono::system_clock::now()) return CancelledError();
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Holdings> held = holdings_;
  lock.unlock();
  if (held == nullptr) return Error(Code::kUnavailable, "this replica has no copy yet");
  return work({*held->database, held->library, held->catalog, held->trainer, pool_,
               [&context] { return context.IsCancelled(); }});
}

}  // namespace bocage::coordinator
