#include "client/client.h"

#include <grpcpp/channel.h>

#include <chrono>
#include <utility>

#include "bocage/v1/images.grpc.pb.h"
#include "bocage/v1/models.grpc.pb.h"
#include "bocage/v1/recognition.grpc.pb.h"
#include "bocage/v1/search.grpc.pb.h"
#include "bocage/v1/training.grpc.pb.h"
#include "rpc/errors.h"
#include "rpc/names.h"
#include "rpc/transport.h"

namespace bocage {
namespace {

constexpr std::chrono::minutes kCallTime(30);

template <typename Item>
void MoveInto(std::vector<Item>& items, google::protobuf::RepeatedPtrField<Item>* field) {
  for (Item& item : items) field->Add(std::move(item));
}

template <typename Response>
StatusOr<v1::Model> ModelOf(const StatusOr<Response>& response) {
  RETURN_IF_ERROR(response.status());
  return response->model();
}

}  // namespace

v1::Query FileQuery(std::string content) {
  v1::Query query;
  query.set_content(std::move(content));
  return query;
}

v1::Query StoredQuery(std::string id) {
  v1::Query query;
  query.set_image_id(std::move(id));
  return query;
}

class Client::Connection {
 public:
  Connection(std::shared_ptr<grpc::Channel> channel, std::string server)
      : channel_(std::move(channel)), server_(std::move(server)) {}

  template <typename Stub, typename Request, typename Response>
  StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                       Response*),
                          const Request& request) const {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + kCallTime);
    Response response;
    RETURN_IF_ERROR(Explain((Stub(channel_).*method)(&context, request, &response)));
    return response;
  }

  // Has no deadline, as the work takes what it takes; keepalives notice a server that is gone.
  template <typename Stub, typename Request, typename Response, typename Take>
  Status Stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*,
                                                                              const Request&),
                const Request& request, Take take) const {
    grpc::ClientContext context;
    Stub stub(channel_);
    const auto stream = (stub.*method)(&context, request);
    for (Response response; stream->Read(&response);) take(response);
    return Explain(stream->Finish());
  }

 private:
  Status Explain(const grpc::Status& status) const {
    // We cancel no call, but a server that is shutting down does.
    if (status.error_code() != grpc::StatusCode::UNAVAILABLE &&
        status.error_code() != grpc::StatusCode::CANCELLED) {
      return rpc::FromGrpc(status);
    }
    return Error(
        Code::kUnavailable,
        "cannot reach {}; check the address, and that `bocage serve` is running there ({})",
        server_, status.error_message());
  }

  std::shared_ptr<grpc::Channel> channel_;
  std::string server_;
};

Client::Client(const std::string& address, const std::string& collection)
    : connection_(std::make_shared<Connection>(rpc::Connect(address), "the server at " + address)),
      collection_(rpc::CollectionName(collection)) {}

Client::Client(std::shared_ptr<grpc::Channel> channel, const std::string& collection)
    : connection_(std::make_shared<Connection>(std::move(channel), "the server")),
      collection_(rpc::CollectionName(collection)) {}

StatusOr<v1::BatchAddImagesResponse> Client::AddImages(std::vector<v1::NewImage> images) const {
  v1::BatchAddImagesRequest request;
  request.set_parent(collection_);
  MoveInto(images, request.mutable_images());
  return connection_->Call(&v1::ImageService::Stub::BatchAddImages, request);
}

Status Client::ListImages(const v1::Filter& filter,
                          const std::function<void(const v1::Image&)>& visit,
                          const std::string& id_prefix) const {
  v1::ListImagesRequest request;
  request.set_id_prefix(id_prefix);
  request.set_parent(collection_);
  *request.mutable_filter() = filter;
  do {
    ASSIGN_OR_RETURN(const auto page,
                     connection_->Call(&v1::ImageService::Stub::ListImages, request));
    for (const v1::Image& image : page.images()) visit(image);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return OkStatus();
}

StatusOr<v1::GetImageResponse> Client::GetImage(const std::string& id, int thumbnail_side) const {
  v1::GetImageRequest request;
  request.set_parent(collection_);
  request.set_id(id);
  request.set_thumbnail_side(thumbnail_side);
  return connection_->Call(&v1::ImageService::Stub::GetImage, request);
}

StatusOr<v1::BatchUpdateImagesResponse> Client::UpdateImages(
    v1::BatchUpdateImagesRequest request) const {
  request.set_parent(collection_);
  return connection_->Call(&v1::ImageService::Stub::BatchUpdateImages, request);
}

Status Client::DeleteImages(std::vector<std::string> ids) const {
  v1::BatchDeleteImagesRequest request;
  request.set_parent(collection_);
  MoveInto(ids, request.mutable_ids());
  return connection_->Call(&v1::ImageService::Stub::BatchDeleteImages, request).status();
}

StatusOr<v1::Model> Client::Train(const v1::TrainingOptions& options,
                                  std::vector<std::string> image_ids,
                                  const Progress& progress) const {
  v1::CreateTrainingRunRequest request;
  request.set_parent(collection_);
  *request.mutable_options() = options;
  MoveInto(image_ids, request.mutable_image_ids());
  ASSIGN_OR_RETURN(const v1::CreateTrainingRunResponse created,
                   connection_->Call(&v1::TrainingService::Stub::CreateTrainingRun, request));
  v1::WatchTrainingRunRequest watch;
  watch.set_name(created.training_run().name());
  v1::TrainingRun run;
  RETURN_IF_ERROR(connection_->Stream(&v1::TrainingService::Stub::WatchTrainingRun, watch,
                                      [&](const v1::WatchTrainingRunResponse& response) {
                                        run = response.training_run();
                                        if (progress) progress(run);
                                      }));
  if (run.has_error()) return rpc::FromProto(run.error());
  return run.model();
}

StatusOr<v1::ClassifyResponse> Client::Classify(std::string content,
                                                const v1::ClassifyOptions& options) const {
  v1::ClassifyRequest request;
  request.set_collection(collection_);
  request.set_content(std::move(content));
  *request.mutable_options() = options;
  return connection_->Call(&v1::RecognitionService::Stub::Classify, request);
}

StatusOr<v1::BatchClassifyResponse> Client::BatchClassify(
    std::vector<std::string> contents, const v1::ClassifyOptions& options) const {
  v1::BatchClassifyRequest request;
  request.set_collection(collection_);
  MoveInto(contents, request.mutable_contents());
  *request.mutable_options() = options;
  return connection_->Call(&v1::RecognitionService::Stub::BatchClassify, request);
}

StatusOr<v1::SearchResponse> Client::Search(v1::Query query,
                                            const v1::SearchOptions& options) const {
  v1::SearchRequest request;
  request.set_collection(collection_);
  *request.mutable_query() = std::move(query);
  *request.mutable_options() = options;
  return connection_->Call(&v1::SearchService::Stub::Search, request);
}

StatusOr<v1::BatchSearchResponse> Client::BatchSearch(std::vector<v1::Query> queries,
                                                      const v1::SearchOptions& options) const {
  v1::BatchSearchRequest request;
  request.set_collection(collection_);
  MoveInto(queries, request.mutable_queries());
  *request.mutable_options() = options;
  return connection_->Call(&v1::SearchService::Stub::BatchSearch, request);
}

StatusOr<std::vector<v1::DuplicateGroup>> Client::FindDuplicates(
    const v1::Filter& filter, const std::function<void(int, int)>& progress) const {
  v1::FindDuplicatesRequest request;
  request.set_collection(collection_);
  *request.mutable_filter() = filter;
  std::vector<v1::DuplicateGroup> groups;
  RETURN_IF_ERROR(connection_->Stream(
      &v1::SearchService::Stub::FindDuplicates, request,
      [&](const v1::FindDuplicatesResponse& response) {
        groups.insert(groups.end(), response.groups().begin(), response.groups().end());
        if (progress && groups.empty())
          progress(response.checked_images(), response.total_images());
      }));
  return groups;
}

StatusOr<v1::LearnCostsResponse> Client::LearnCosts() const {
  v1::LearnCostsRequest request;
  request.set_collection(collection_);
  return connection_->Call(&v1::SearchService::Stub::LearnCosts, request);
}

template <typename Request>
Request Client::Naming(const std::string& model) const {
  Request request;
  if (model.empty()) {
    request.set_name(collection_);
  } else if (model.find('/') == std::string::npos) {
    request.set_name(fmt::format("{}/{}/{}", collection_, rpc::kModels, model));
  } else {
    request.set_name(model);
  }
  return request;
}

StatusOr<std::vector<v1::Model>> Client::ListModels() const {
  v1::ListModelsRequest request;
  request.set_parent(collection_);
  std::vector<v1::Model> models;
  do {
    ASSIGN_OR_RETURN(const auto page,
                     connection_->Call(&v1::ModelService::Stub::ListModels, request));
    models.insert(models.end(), page.models().begin(), page.models().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return models;
}

StatusOr<v1::Model> Client::GetModel(const std::string& model) const {
  return ModelOf(
      connection_->Call(&v1::ModelService::Stub::GetModel, Naming<v1::GetModelRequest>(model)));
}

StatusOr<v1::Model> Client::ActivateModel(const std::string& model) const {
  return ModelOf(connection_->Call(&v1::ModelService::Stub::ActivateModel,
                                   Naming<v1::ActivateModelRequest>(model)));
}

StatusOr<v1::Model> Client::RollBackModel() const {
  v1::RollBackModelRequest request;
  request.set_collection(collection_);
  return ModelOf(connection_->Call(&v1::ModelService::Stub::RollBackModel, request));
}

Status Client::DeleteModel(const std::string& model) const {
  return connection_
      ->Call(&v1::ModelService::Stub::DeleteModel, Naming<v1::DeleteModelRequest>(model))
      .status();
}

StatusOr<v1::ExportModelResponse> Client::ExportModel(const std::string& model) const {
  return connection_->Call(&v1::ModelService::Stub::ExportModel,
                           Naming<v1::ExportModelRequest>(model));
}

StatusOr<v1::Model> Client::ImportModel(std::string content) const {
  v1::ImportModelRequest request;
  request.set_parent(collection_);
  request.set_content(std::move(content));
  return ModelOf(connection_->Call(&v1::ModelService::Stub::ImportModel, request));
}

}  // namespace bocage
