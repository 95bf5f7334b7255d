// Statuses as they travel: Abseil's and gRPC's codes have the same numbers.
#pragma once

#include <grpcpp/support/status.h>

#include "bocage/v1/common.pb.h"
#include "core/base/status.h"

namespace bocage::rpc {

inline grpc::Status ToGrpc(const Status& status) {
  // gRPC turns a message of over 8 KB, once escaped, into another error.
  constexpr size_t kMostBytes = 2000;
  return {static_cast<grpc::StatusCode>(status.code()), MessageOf(status).substr(0, kMostBytes)};
}

inline Status FromGrpc(const grpc::Status& status) {
  return {static_cast<Code>(status.error_code()), status.error_message()};
}

// Whether a call may have failed for the network, or a server that is stopping.
inline bool IsLostContact(const Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status) ||
         absl::IsDeadlineExceeded(status);
}

inline v1::Error ToProto(const Status& status) {
  v1::Error error;
  error.set_code(status.raw_code());
  error.set_message(MessageOf(status));
  return error;
}

inline Status FromProto(const v1::Error& error) {
  return {static_cast<Code>(error.code()), error.message()};
}

}  // namespace bocage::rpc
