#include <absl/strings/numbers.h>

#include "bocage/v1/models.grpc.pb.h"
#include "coordinator/services/services.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

template <typename Response>
grpc::Status ReplyWithModel(StatusOr<v1::Model> model, Response* response) {
  return Reply(std::move(model), response->mutable_model());
}

class ModelService final : public v1::ModelService::Service {
 public:
  explicit ModelService(Catalog& catalog) : catalog_(catalog) {}

  grpc::Status ListModels(grpc::ServerContext* /*context*/, const v1::ListModelsRequest* request,
                          v1::ListModelsResponse* response) override {
    return Reply(List(*request), response);
  }

  grpc::Status GetModel(grpc::ServerContext* /*context*/, const v1::GetModelRequest* request,
                        v1::GetModelResponse* response) override {
    const StatusOr<rpc::Numbered> id = Resolve(request->name());
    return ReplyWithModel(id.ok() ? catalog_.Describe(*id) : id.status(), response);
  }

  grpc::Status ActivateModel(grpc::ServerContext* /*context*/,
                             const v1::ActivateModelRequest* request,
                             v1::ActivateModelResponse* response) override {
    const StatusOr<rpc::Numbered> id = rpc::ParseNumberedName(request->name(), rpc::kModels);
    return ReplyWithModel(id.ok() ? catalog_.Activate(*id) : id.status(), response);
  }

  grpc::Status RollBackModel(grpc::ServerContext* /*context*/,
                             const v1::RollBackModelRequest* request,
                             v1::RollBackModelResponse* response) override {
    const StatusOr<std::string> collection = rpc::ParseCollectionName(request->collection());
    return ReplyWithModel(collection.ok() ? catalog_.RollBack(*collection) : collection.status(),
                          response);
  }

  grpc::Status DeleteModel(grpc::ServerContext* /*context*/, const v1::DeleteModelRequest* request,
                           v1::DeleteModelResponse* /*response*/) override {
    const StatusOr<rpc::Numbered> id = rpc::ParseNumberedName(request->name(), rpc::kModels);
    return rpc::ToGrpc(id.ok() ? catalog_.Delete(*id) : id.status());
  }

  grpc::Status ExportModel(grpc::ServerContext* /*context*/, const v1::ExportModelRequest* request,
                           v1::ExportModelResponse* response) override {
    const StatusOr<rpc::Numbered> id = Resolve(request->name());
    return Reply(id.ok() ? catalog_.Export(*id) : id.status(), response);
  }

  grpc::Status ImportModel(grpc::ServerContext* /*context*/, const v1::ImportModelRequest* request,
                           v1::ImportModelResponse* response) override {
    const StatusOr<std::string> collection = rpc::ParseCollectionName(request->parent());
    return ReplyWithModel(
        collection.ok() ? catalog_.Import(*collection, request->content()) : collection.status(),
        response);
  }

 private:
  // A collection's name stands for its active model.
  StatusOr<rpc::Numbered> Resolve(const std::string& name) const {
    const StatusOr<std::string> collection = rpc::ParseCollectionName(name);
    return collection.ok() ? catalog_.ActiveId(*collection)
                           : rpc::ParseNumberedName(name, rpc::kModels);
  }

  StatusOr<v1::ListModelsResponse> List(const v1::ListModelsRequest& request) const {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(CheckRange("page_size", request.page_size(), rpc::kMostBatchItems));
    int first = 0;
    if (!request.page_token().empty() && !absl::SimpleAtoi(request.page_token(), &first)) {
      return Error(Code::kInvalidArgument, "page_token is not one that ListModels gave");
    }
    ASSIGN_OR_RETURN(auto models, catalog_.List(collection));
    v1::ListModelsResponse response;
    for (auto next = models.lower_bound(first); next != models.end(); ++next) {
      if (response.models_size() ==
          (request.page_size() > 0 ? request.page_size() : rpc::kMostBatchItems)) {
        response.set_next_page_token(std::to_string(next->first));
        break;
      }
      v1::Model& model = *response.add_models() = std::move(next->second);
      model.clear_labels();
      if (!model.has_estimate()) continue;
      model.mutable_estimate()->clear_confusions();
      model.mutable_estimate()->clear_suspects();
    }
    return response;
  }

  Catalog& catalog_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeModelService(Catalog& catalog) {
  return std::make_unique<ModelService>(catalog);
}

}  // namespace bocage::coordinator
