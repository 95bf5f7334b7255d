#include "client/client.h"

#include <set>
#include <utility>

#include "bocage/v1/collections.grpc.pb.h"
#include "bocage/v1/database.grpc.pb.h"
#include "bocage/v1/images.grpc.pb.h"
#include "bocage/v1/models.grpc.pb.h"
#include "bocage/v1/recognition.grpc.pb.h"
#include "bocage/v1/search.grpc.pb.h"
#include "client/connection.h"
#include "rpc/names.h"
#include "rpc/transport.h"

namespace bocage {
namespace {

using Collections = v1::CollectionService::Stub;
using Databases = v1::DatabaseService::Stub;
using Images = v1::ImageService::Stub;
using Models = v1::ModelService::Stub;
using Recognition = v1::RecognitionService::Stub;
using Searches = v1::SearchService::Stub;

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

v1::Dismissal StoredPair(std::string id, std::string other_id) {
  v1::Dismissal pair;
  pair.mutable_first()->set_id(std::move(id));
  pair.mutable_second()->set_id(std::move(other_id));
  return pair;
}

Client::Client(const std::string& address, const std::string& collection,
               const rpc::Credentials& credentials)
    : connection_(std::make_shared<Connection>(rpc::Connect(address, credentials),
                                               "the server at " + address)),
      collection_(rpc::CollectionName(collection)) {}

Client::Client(std::shared_ptr<grpc::Channel> channel, const std::string& collection)
    : connection_(std::make_shared<Connection>(std::move(channel), "the server")),
      collection_(rpc::CollectionName(collection)) {}

Client Client::WithTimeout(std::chrono::milliseconds timeout) const {
  Client copy = *this;
  copy.connection_ = std::make_shared<Connection>(connection_->WithTimeout(timeout));
  return copy;
}

std::string Client::NameOf(std::string_view kind, const std::string& number) const {
  if (number.empty()) return collection_;
  return number.find('/') == std::string::npos ? fmt::format("{}/{}/{}", collection_, kind, number)
                                               : number;
}

StatusOr<v1::BatchAddImagesResponse> Client::AddImages(std::vector<v1::NewImage> images,
                                                       bool index_later) const {
  auto request = RequestFor<v1::BatchAddImagesRequest>(collection_);
  request.set_index_later(index_later);
  MoveInto(images, request.mutable_images());
  return connection_->Call(&Images::BatchAddImages, request);
}

Status Client::ListImages(const v1::Filter& filter,
                          const std::function<void(const v1::Image&)>& visit,
                          const std::string& id_prefix) const {
  auto request = RequestFor<v1::ListImagesRequest>(collection_);
  request.set_id_prefix(id_prefix);
  *request.mutable_filter() = filter;
  do {
    ASSIGN_OR_RETURN(const auto page, connection_->Call(&Images::ListImages, request));
    for (const v1::Image& image : page.images()) visit(image);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return OkStatus();
}

StatusOr<v1::GetImageResponse> Client::GetImage(const std::string& id, int thumbnail_side) const {
  auto request = RequestFor<v1::GetImageRequest>(collection_);
  request.set_id(id);
  request.set_thumbnail_side(thumbnail_side);
  return connection_->Call(&Images::GetImage, request);
}

StatusOr<v1::BatchUpdateImagesResponse> Client::UpdateImages(
    v1::BatchUpdateImagesRequest request) const {
  request.set_parent(collection_);
  return connection_->Call(&Images::BatchUpdateImages, request);
}

Status Client::DeleteImages(std::vector<std::string> ids) const {
  auto request = RequestFor<v1::BatchDeleteImagesRequest>(collection_);
  MoveInto(ids, request.mutable_ids());
  return connection_->Call(&Images::BatchDeleteImages, request).status();
}

StatusOr<v1::ClassifyResponse> Client::Classify(std::string content,
                                                const v1::ClassifyOptions& options) const {
  auto request = RequestFor<v1::ClassifyRequest>(collection_);
  request.set_content(std::move(content));
  *request.mutable_options() = options;
  return connection_->Call(&Recognition::Classify, request);
}

StatusOr<v1::BatchClassifyResponse> Client::BatchClassify(
    std::vector<std::string> contents, const v1::ClassifyOptions& options) const {
  auto request = RequestFor<v1::BatchClassifyRequest>(collection_);
  MoveInto(contents, request.mutable_contents());
  *request.mutable_options() = options;
  return connection_->Call(&Recognition::BatchClassify, request);
}

StatusOr<v1::DetectResponse> Client::Detect(std::string content,
                                            const v1::DetectOptions& options) const {
  auto request = RequestFor<v1::DetectRequest>(collection_);
  request.set_content(std::move(content));
  *request.mutable_options() = options;
  return connection_->Call(&Recognition::Detect, request);
}

StatusOr<v1::BatchDetectResponse> Client::BatchDetect(std::vector<std::string> contents,
                                                      const v1::DetectOptions& options) const {
  auto request = RequestFor<v1::BatchDetectRequest>(collection_);
  MoveInto(contents, request.mutable_contents());
  *request.mutable_options() = options;
  return connection_->Call(&Recognition::BatchDetect, request);
}

StatusOr<v1::SearchResponse> Client::Search(v1::Query query,
                                            const v1::SearchOptions& options) const {
  auto request = RequestFor<v1::SearchRequest>(collection_);
  *request.mutable_query() = std::move(query);
  *request.mutable_options() = options;
  return connection_->Call(&Searches::Search, request);
}

StatusOr<v1::BatchSearchResponse> Client::BatchSearch(std::vector<v1::Query> queries,
                                                      const v1::SearchOptions& options) const {
  auto request = RequestFor<v1::BatchSearchRequest>(collection_);
  MoveInto(queries, request.mutable_queries());
  *request.mutable_options() = options;
  return connection_->Call(&Searches::BatchSearch, request);
}

StatusOr<v1::BatchComputeVectorsResponse> Client::ComputeVectors(std::vector<v1::Query> queries,
                                                                 const std::string& feature) const {
  auto request = RequestFor<v1::BatchComputeVectorsRequest>(collection_);
  MoveInto(queries, request.mutable_queries());
  request.set_feature(feature);
  return connection_->Call(&Searches::BatchComputeVectors, request);
}

StatusOr<std::vector<v1::DuplicateGroup>> Client::FindDuplicates(
    const v1::Filter& filter, const std::function<void(int, int)>& progress,
    v1::Relation widest) const {
  auto request = RequestFor<v1::FindDuplicatesRequest>(collection_);
  request.set_widest(widest);
  *request.mutable_filter() = filter;
  std::vector<v1::DuplicateGroup> groups;
  RETURN_IF_ERROR(connection_->Stream(
      &Searches::FindDuplicates, request, [&](const v1::FindDuplicatesResponse& response) {
        groups.insert(groups.end(), response.groups().begin(), response.groups().end());
        if (progress && groups.empty())
          progress(response.checked_images(), response.total_images());
        return OkStatus();
      }));
  return groups;
}

StatusOr<v1::Dismissal> Client::Dismiss(v1::Dismissal pair) const {
  auto request = RequestFor<v1::BatchCreateDismissalsRequest>(collection_);
  *request.add_dismissals() = std::move(pair);
  ASSIGN_OR_RETURN(const auto response,
                   connection_->Call(&Searches::BatchCreateDismissals, request));
  if (response.dismissals().empty()) return Error(Code::kInternal, "the server gave no pair");
  return response.dismissals(0);
}

StatusOr<std::vector<v1::Dismissal>> Client::ListDismissals() const {
  return connection_->List(&Searches::ListDismissals, collection_,
                           &v1::ListDismissalsResponse::mutable_dismissals);
}

Status Client::DeleteDismissal(v1::Dismissal pair) const {
  auto request = RequestFor<v1::BatchDeleteDismissalsRequest>(collection_);
  *request.add_dismissals() = std::move(pair);
  return connection_->Call(&Searches::BatchDeleteDismissals, request).status();
}

StatusOr<v1::LearnCostsResponse> Client::LearnCosts() const {
  return connection_->Call(&Searches::LearnCosts, collection_);
}

StatusOr<v1::ReindexResponse> Client::Reindex(const std::function<void(int, int)>& progress,
                                              v1::ReindexRequest request,
                                              const std::function<void()>& on_lost_contact) const {
  request.set_collection(collection_);
  v1::ReindexResponse last;
  std::set<std::string> damaged;
  const auto take = [&](const v1::ReindexResponse& response) {
    last = response;
    damaged.insert(response.damaged_ids().begin(), response.damaged_ids().end());
    if (progress) progress(last.checked_images(), last.total_images());
  };
  RETURN_IF_ERROR(connection_->Follow(&Searches::Reindex, request, take, on_lost_contact));
  last.mutable_damaged_ids()->Assign(damaged.begin(), damaged.end());
  return last;
}

StatusOr<std::vector<v1::Model>> Client::ListModels() const {
  return connection_->List(&Models::ListModels, collection_,
                           &v1::ListModelsResponse::mutable_models);
}

StatusOr<v1::Model> Client::GetModel(const std::string& model) const {
  return ModelOf(connection_->Call(&Models::GetModel, NameOf(rpc::kModels, model)));
}

StatusOr<v1::Model> Client::ActivateModel(const std::string& model) const {
  return ModelOf(connection_->Call(&Models::ActivateModel, NameOf(rpc::kModels, model)));
}

StatusOr<v1::Model> Client::RollBackModel() const {
  return ModelOf(connection_->Call(&Models::RollBackModel, collection_));
}

Status Client::DeleteModel(const std::string& model) const {
  return connection_->Call(&Models::DeleteModel, NameOf(rpc::kModels, model)).status();
}

StatusOr<v1::ExportModelResponse> Client::ExportModel(const std::string& model) const {
  return connection_->Call(&Models::ExportModel, NameOf(rpc::kModels, model));
}

StatusOr<v1::Model> Client::ImportModel(std::string content) const {
  auto request = RequestFor<v1::ImportModelRequest>(collection_);
  request.set_content(std::move(content));
  return ModelOf(connection_->Call(&Models::ImportModel, request));
}

StatusOr<std::vector<v1::Collection>> Client::ListCollections() const {
  return connection_->List(&Collections::ListCollections, /*parent=*/"",
                           &v1::ListCollectionsResponse::mutable_collections);
}

StatusOr<v1::Collection> Client::GetCollection() const {
  ASSIGN_OR_RETURN(const v1::GetCollectionResponse response,
                   connection_->Call(&Collections::GetCollection, collection_));
  return response.collection();
}

Status Client::DeleteCollection() const {
  return connection_->Call(&Collections::DeleteCollection, collection_).status();
}

StatusOr<v1::Backbone> Client::SetBackbone(v1::SetBackboneRequest request) const {
  request.set_collection(collection_);
  ASSIGN_OR_RETURN(const v1::SetBackboneResponse response,
                   connection_->Call(&Collections::SetBackbone, request));
  return response.backbone();
}

Status Client::DeleteBackbone() const {
  return connection_->Call(&Collections::DeleteBackbone, collection_).status();
}

Status Client::BackUpDatabase(const std::function<Status(std::string_view)>& take) const {
  return connection_->Stream(
      &Databases::BackUpDatabase, v1::BackUpDatabaseRequest(),
      [&](const v1::BackUpDatabaseResponse& response) { return take(response.content()); });
}

Status Client::CheckDatabase(
    const std::function<void(const v1::CheckDatabaseResponse&)>& report) const {
  return connection_->Stream(&Databases::CheckDatabase, v1::CheckDatabaseRequest(),
                             [&](const v1::CheckDatabaseResponse& response) {
                               report(response);
                               return OkStatus();
                             });
}

}  // namespace bocage
