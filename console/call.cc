#include "console/call.h"

#include <grpcpp/channel.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <chrono>
#include <utility>

#include "console/errors.h"
#include "rpc/errors.h"
#include "rpc/transport.h"

namespace bocage::console {
namespace {

using Wire = grpc::SerializationTraits<google::protobuf::Message>;

constexpr std::chrono::milliseconds kAbandonmentCheck(100);

}  // namespace

Call::Call(const std::shared_ptr<grpc::Channel>& channel,
           const google::protobuf::MethodDescriptor& method,
           const google::protobuf::Message& request, const std::string& authorization,
           std::function<bool()> abandoned)
    : abandoned_(std::move(abandoned)) {
  if (!authorization.empty()) context_.AddMetadata(rpc::kAuthorizationKey, authorization);
  const std::string name = fmt::format("/{}/{}", method.service()->full_name(), method.name());
  stream_ = grpc::GenericStub(channel).PrepareCall(&context_, name, &queue_);
  stream_->StartCall(this);
  grpc::ByteBuffer bytes;
  bool owned = false;
  if (Await() && Wire::Serialize(request, &bytes, &owned).ok()) {
    stream_->WriteLast(bytes, grpc::WriteOptions(), this);
    Await();
  } else {
    context_.TryCancel();
  }
}

Call::~Call() {
  if (finished_) return;
  context_.TryCancel();
  grpc::Status ignored;
  stream_->Finish(&ignored, this);
  Await();
}

bool Call::Read(google::protobuf::Message& response) {
  grpc::ByteBuffer bytes;
  stream_->Read(&bytes, this);
  if (!Await()) return false;
  if (Wire::Deserialize(&bytes, &response).ok()) return true;
  context_.TryCancel();
  return false;
}

Status Call::Finish() {
  grpc::Status ending;
  stream_->Finish(&ending, this);
  Await();
  finished_ = true;
  const Status status = rpc::FromGrpc(ending);
  // Of those who abandon a call, only the server leaves a client to tell.
  if (absl::IsCancelled(status) && abandoned_()) {
    return Error(Code::kUnavailable, "the server is stopping");
  }
  const bool may_retry = context_.GetServerTrailingMetadata().contains(rpc::kPushbackKey);
  return may_retry ? WithRetry(status) : status;
}

bool Call::Await() {
  void* tag = nullptr;
  bool succeeded = false;
  do {
    if (abandoned_()) context_.TryCancel();
  } while (
      queue_.AsyncNext(&tag, &succeeded, std::chrono::system_clock::now() + kAbandonmentCheck) ==
      grpc::CompletionQueue::TIMEOUT);
  return succeeded;
}

}  // namespace bocage::console
