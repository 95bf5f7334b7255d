#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/sync_stream.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "coordinator/services/admission.h"
#include "coordinator/services/call_context.h"
#include "monitoring/metrics.h"
#include "rpc/tokens.h"

namespace bocage::coordinator {

struct Options;

// What a method asks of its caller and its server.
struct MethodPolicy {
  rpc::Role role;
  bool coordinator;                     // A replica will not do.
  std::optional<Admission::Lane> lane;  // None for a call that mostly waits.
};

inline constexpr MethodPolicy kQuery{rpc::Role::kReader, false, Admission::Lane::kQueries};
inline constexpr MethodPolicy kChange{rpc::Role::kWriter, true, Admission::Lane::kChanges};
inline constexpr MethodPolicy kWatch{rpc::Role::kReader, true};
inline constexpr MethodPolicy kTask{rpc::Role::kWorker, true};
inline constexpr MethodPolicy kTaskInput{rpc::Role::kWorker, false};

// What every call passes through, and its only way to the database: the token is checked, the load
// is bounded, and the outcome is counted.
class CallDispatcher {
 public:
  CallDispatcher(const Options& options, rpc::Tokens tokens, monitoring::Metrics& metrics);

  // Later calls get this. Returns the former one, which earlier calls may still be using.
  std::shared_ptr<engine::Engine> Swap(std::shared_ptr<engine::Engine> engine);

  // `read`, if given, fills `request`.
  grpc::Status Serve(grpc::ServerContext* context, const MethodPolicy& policy,
                     const google::protobuf::Message& request,
                     const std::function<Status(const CallContext&)>& work,
                     const std::function<bool()>& read = nullptr);

  template <typename Request, typename Response>
  grpc::Status Answer(grpc::ServerContext* context, const MethodPolicy& policy,
                      const Request* request, Response* response,
                      StatusOr<Response> (*method)(const CallContext&, const Request&)) {
    return Serve(context, policy, *request, [&](const CallContext& call) -> Status {
      ASSIGN_OR_RETURN(*response, method(call, *request));
      return OkStatus();
    });
  }

  // For a method whose request holds files, which is read only once there is room for it.
  template <typename Request, typename Response>
  grpc::Status Answer(grpc::ServerContext* context, const MethodPolicy& policy,
                      grpc::ServerUnaryStreamer<Request, Response>* stream,
                      StatusOr<Response> (*method)(const CallContext&, const Request&)) {
    Request request;
    Response response;
    const auto work = [&](const CallContext& call) -> Status {
      const Request taken = std::move(request);  // Freed with its room, before a slow write.
      ASSIGN_OR_RETURN(response, method(call, taken));
      return OkStatus();
    };
    grpc::Status status =
        Serve(context, policy, request, work, [&] { return stream->Read(&request); });
    if (status.ok()) stream->WriteLast(response, {});
    return status;
  }

  int calls_in_hand() const { return calls_in_hand_; }

 private:
  Status Admit(grpc::ServerContext& context, const MethodPolicy& policy,
               const google::protobuf::Message& request,
               const std::function<Status(const CallContext&)>& work,
               const std::function<bool()>& read);
  // Reads a request once there is room for it, and returns that room.
  StatusOr<Admission::Place> Receive(grpc::ServerContext& context, Admission::Lane lane,
                                     const google::protobuf::Message& request,
                                     const std::function<bool()>& read);

  const rpc::Tokens tokens_;
  const bool is_replica_;
  const bool is_server_;
  const int64_t max_request_bytes_;
  Admission admission_;
  const monitoring::Metrics::Counter count_call_;
  const monitoring::Metrics::Timer time_call_;
  std::atomic<int> calls_arriving_ = 0;
  std::atomic<int> calls_in_hand_ = 0;
  std::mutex mutex_;
  std::shared_ptr<engine::Engine> engine_;
};

}  // namespace bocage::coordinator
