#include <algorithm>

#include "bocage/v1/models.grpc.pb.h"
#include "coordinator/services/models.h"
#include "coordinator/services/paging.h"
#include "coordinator/services/services.h"
#include "core/learning/model_file.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

template <typename Response>
StatusOr<Response> WithModel(const StatusOr<store::ModelRecord>& model) {
  RETURN_IF_ERROR(model.status());
  Response response;
  *response.mutable_model() = Convert<v1::Model>(*model);
  return response;
}

StatusOr<v1::ListModelsResponse> List(const CallContext& call,
                                      const v1::ListModelsRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  ASSIGN_OR_RETURN(auto models, collection->models().List());
  std::vector<int> numbers;
  numbers.reserve(models.size());
  for (const auto& [number, model] : models) numbers.push_back(number);
  v1::ListModelsResponse response;
  ASSIGN_OR_RETURN(const std::vector<int> page, PageOf(std::move(numbers), request, response));
  for (const int number : page)
    Abridge(*response.add_models() = Convert<v1::Model>(models[number]));
  return response;
}

StatusOr<v1::GetModelResponse> Get(const CallContext& call, const v1::GetModelRequest& request) {
  ASSIGN_OR_RETURN(const ModelReference model, OpenModelOrActive(call, request.name()));
  return WithModel<v1::GetModelResponse>(model.collection->models().Describe(model.number));
}

StatusOr<v1::ActivateModelResponse> Activate(const CallContext& call,
                                             const v1::ActivateModelRequest& request) {
  ASSIGN_OR_RETURN(const ModelReference model, OpenModel(call, request.name()));
  return WithModel<v1::ActivateModelResponse>(
      model.collection->models().Activate(model.number, call.cancelled));
}

StatusOr<v1::RollBackModelResponse> RollBack(const CallContext& call,
                                             const v1::RollBackModelRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  return WithModel<v1::RollBackModelResponse>(collection->models().RollBack(call.cancelled));
}

StatusOr<v1::DeleteModelResponse> Delete(const CallContext& call,
                                         const v1::DeleteModelRequest& request) {
  ASSIGN_OR_RETURN(const ModelReference model, OpenModel(call, request.name()));
  RETURN_IF_ERROR(model.collection->models().Delete(model.number, call.cancelled));
  return v1::DeleteModelResponse();
}

StatusOr<v1::ExportModelResponse> Export(const CallContext& call,
                                         const v1::ExportModelRequest& request) {
  ASSIGN_OR_RETURN(const ModelReference model, OpenModelOrActive(call, request.name()));
  ASSIGN_OR_RETURN(auto exported, model.collection->models().Export(model.number));
  v1::ExportModelResponse response;
  *response.mutable_model() = Convert<v1::Model>(exported.first);
  response.set_content(std::move(exported.second));
  return response;
}

StatusOr<v1::ImportModelResponse> Import(const CallContext& call,
                                         const v1::ImportModelRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  const ModelFile file = ModelFile::Split(request.content());
  const StatusOr<Model> model = Model::Parse(file.model);
  if (!model.ok()) return Error(Code::kInvalidArgument, "{}", MessageOf(model.status()));
  if (!std::ranges::all_of(model->labels, rpc::IsText)) {
    return Error(Code::kInvalidArgument, "the model's labels are not UTF-8");
  }
  return WithModel<v1::ImportModelResponse>(
      collection->models().Import(*model, file.backbone, call.cancelled));
}

struct ModelService final
    : Dispatched<v1::ModelService::WithStreamedUnaryMethod_ImportModel<v1::ModelService::Service>> {
  using Dispatched::Dispatched;
  BOCAGE_UNARY_METHOD(v1, ListModels, kQuery, List)
  BOCAGE_UNARY_METHOD(v1, GetModel, kQuery, Get)
  BOCAGE_UNARY_METHOD(v1, ActivateModel, kChange, Activate)
  BOCAGE_UNARY_METHOD(v1, RollBackModel, kChange, RollBack)
  BOCAGE_UNARY_METHOD(v1, DeleteModel, kChange, Delete)
  BOCAGE_UNARY_METHOD(v1, ExportModel, kQuery, Export)
  BOCAGE_UPLOAD_METHOD(v1, ImportModel, kChange, Import)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeModelService(CallDispatcher& dispatcher) {
  return std::make_unique<ModelService>(dispatcher);
}

}  // namespace bocage::coordinator
