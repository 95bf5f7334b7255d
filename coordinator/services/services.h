// The gRPC services. A method validates, converts and delegates.
#pragma once

#include <grpcpp/impl/codegen/service_type.h>

#include <memory>
#include <string_view>
#include <utility>

#include "coordinator/catalog.h"
#include "coordinator/training/trainer.h"
#include "rpc/errors.h"

namespace bocage::coordinator {

class Library;
struct SearchGrounds;

std::unique_ptr<grpc::Service> MakeImageService(Library& library);
std::unique_ptr<grpc::Service> MakeModelService(Catalog& catalog);
std::unique_ptr<grpc::Service> MakeRecognitionService(const SearchGrounds& grounds);
std::unique_ptr<grpc::Service> MakeSearchService(const SearchGrounds& grounds);
std::unique_ptr<grpc::Service> MakeTaskService(Trainer& trainer, const store::Database& database);
std::unique_ptr<grpc::Service> MakeTrainingService(Trainer& trainer);

template <typename Response>
grpc::Status Reply(StatusOr<Response> answer, Response* response) {
  if (!answer.ok()) return rpc::ToGrpc(answer.status());
  *response = *std::move(answer);
  return grpc::Status::OK;
}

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
