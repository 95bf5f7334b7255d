// The gRPC services. A method validates, converts and delegates.
#pragma once

#include <grpcpp/impl/codegen/service_type.h>

#include <memory>
#include <string_view>
#include <utility>

#include "coordinator/services/front.h"
#include "rpc/errors.h"

namespace bocage::coordinator {

std::unique_ptr<grpc::Service> MakeCollectionService(Front& front);
std::unique_ptr<grpc::Service> MakeDatabaseService(Front& front);
std::unique_ptr<grpc::Service> MakeImageService(Front& front);
std::unique_ptr<grpc::Service> MakeModelService(Front& front);
std::unique_ptr<grpc::Service> MakeRecognitionService(Front& front);
std::unique_ptr<grpc::Service> MakeSearchService(Front& front);
std::unique_ptr<grpc::Service> MakeTaskService(Front& front);
std::unique_ptr<grpc::Service> MakeTrainingService(Front& front);

class Feed;
// Only a coordinator that listens has a feed.
std::unique_ptr<grpc::Service> MakeReplicaService(Front& front, Feed* feed);

// Puts the answer for one image of a batch, or its error, in its place.
template <typename Item>
void FillItem(StatusOr<Item> answer, Item& item) {
  if (answer.ok()) {
    item = *std::move(answer);
  } else {
    *item.mutable_error() = rpc::ToProto(answer.status());
  }
}

inline Status CheckRange(std::string_view field, int value, int most) {
  if (value >= 0 && value <= most) return OkStatus();
  return Error(Code::kInvalidArgument, "{} is {}, and must be from 0 to {}", field, value, most);
}

}  // namespace bocage::coordinator
