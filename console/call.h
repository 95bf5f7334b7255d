#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <grpcpp/generic/generic_stub.h>

#include <functional>
#include <memory>
#include <string>

#include "core/base/status.h"

namespace bocage::console {

// A gRPC call of any method that takes one request. It is cancelled when it is destroyed, and soon
// after `abandoned` first holds.
class Call {
 public:
  // `authorization` must be printable ASCII, and may be empty.
  Call(const std::shared_ptr<grpc::Channel>& channel,
       const google::protobuf::MethodDescriptor& method, const google::protobuf::Message& request,
       const std::string& authorization, std::function<bool()> abandoned);
  ~Call();

  // Waits for the next response. Returns false if there are no more.
  bool Read(google::protobuf::Message& response);

  // Call it once, after Read has returned false.
  Status Finish();

 private:
  // Waits for the one operation that is under way, and returns whether it succeeded.
  bool Await();

  std::function<bool()> abandoned_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  bool finished_ = false;
};

}  // namespace bocage::console
