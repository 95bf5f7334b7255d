#include <algorithm>
#include <array>

#include "bocage/v1/images.grpc.pb.h"
#include "coordinator/services/conversions.h"
#include "coordinator/services/models.h"
#include "coordinator/services/services.h"
#include "engine/images.h"
#include "rpc/limits.h"

namespace bocage::coordinator {
namespace {

v1::AddImageResult ResultOfAdding(const engine::AddResult& added) {
  using v1::AddImageResult;
  constexpr std::array kOutcomes = {AddImageResult::OUTCOME_ADDED, AddImageResult::OUTCOME_REPLACED,
                                    AddImageResult::OUTCOME_UNCHANGED,
                                    AddImageResult::OUTCOME_CONTENT_NEEDED};
  AddImageResult result;
  result.set_outcome(kOutcomes[static_cast<int>(added.outcome)]);
  result.set_blank(added.blank);
  if (added.previous) *result.mutable_previous() = ToProto(*added.previous);
  return result;
}

StatusOr<v1::BatchAddImagesResponse> Add(const CallContext& call,
                                         const v1::BatchAddImagesRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  RETURN_IF_ERROR(CheckRange("the number of images", request.images_size(), rpc::kMaxBatchItems));
  std::vector<engine::NewImage> images;
  for (const v1::NewImage& image : request.images()) {
    images.push_back({image.id(),
                      image.content(),
                      image.label(),
                      {image.metadata().begin(), image.metadata().end()},
                      image.stamp(),
                      image.keep_label(),
                      image.clear_label()});
    if (image.has_annotation())
      images.back().annotation = Convert<engine::Annotation>(image.annotation());
  }
  ASSIGN_OR_RETURN(
      const auto results,
      call.engine.Add(*collection, images, {request.require_collection(), request.index_later()},
                      call.cancelled));
  v1::BatchAddImagesResponse response;
  AddItems(results, ResultOfAdding, *response.mutable_results());
  response.set_unindexed_images(static_cast<int>(std::ranges::count_if(
      results, [](const auto& result) { return result.ok() && result->unindexed; })));
  for (v1::AddImageResult& result : *response.mutable_results()) {
    if (result.has_error()) result.set_outcome(v1::AddImageResult::OUTCOME_FAILED);
  }
  return response;
}

StatusOr<v1::ListImagesResponse> List(const CallContext& call,
                                      const v1::ListImagesRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  RETURN_IF_ERROR(CheckRange("page_size", request.page_size(), rpc::kMaxBatchItems));
  RETURN_IF_ERROR(
      CheckRange("the number of file_sha256s", request.file_sha256s_size(), rpc::kMaxBatchItems));
  engine::ImageSelection selection{.first_id = request.page_token(),
                                   .id_prefix = request.id_prefix(),
                                   .id_contains = request.id_contains()};
  ASSIGN_OR_RETURN(selection.filter, ParseFilter("filter", request.filter()));
  for (const std::string& hex : request.file_sha256s()) {
    ASSIGN_OR_RETURN(std::string digest, ParseSha256("each of file_sha256s", hex));
    selection.file_digests.insert(std::move(digest));
  }
  const int page_size = request.page_size() > 0 ? request.page_size() : rpc::kMaxBatchItems;
  ASSIGN_OR_RETURN(const auto images, engine::ListImages(collection->images(), selection,
                                                         page_size + 1, call.cancelled));
  v1::ListImagesResponse response;
  constexpr size_t kEnoughBytes = 32'000'000;  // Only boxes make a page so large.
  for (size_t bytes = 0; const engine::Image& image : images) {
    if (response.images_size() == page_size || bytes > kEnoughBytes) {
      response.set_next_page_token(image.id);
      break;
    }
    bytes += (*response.add_images() = ToProto(image)).ByteSizeLong();
  }
  return response;
}

StatusOr<v1::GetImageResponse> Get(const CallContext& call, const v1::GetImageRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  RETURN_IF_ERROR(CheckRange("thumbnail_side", request.thumbnail_side(), imaging::kMaxSceneSide));
  ASSIGN_OR_RETURN(auto found,
                   engine::GetImage(*collection, request.id(), request.thumbnail_side()));
  v1::GetImageResponse response;
  *response.mutable_image() = ToProto(found.first);
  response.set_thumbnail(std::move(found.second));
  return response;
}

template <typename Request>
StatusOr<engine::ChangedImages> ChangeImages(const CallContext& call, const Request& request,
                                             const std::optional<engine::ImageUpdate>& update) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  RETURN_IF_ERROR(CheckRange("the number of ids", request.ids_size(), rpc::kMaxBatchItems));
  const std::vector ids(request.ids().begin(), request.ids().end());
  return engine::ChangeImages(*collection, ids, update, request.allow_missing(), call.cancelled);
}

StatusOr<v1::BatchUpdateImagesResponse> Update(const CallContext& call,
                                               const v1::BatchUpdateImagesRequest& request) {
  engine::ImageUpdate update{.metadata = {request.metadata().begin(), request.metadata().end()}};
  if (request.has_label()) update.label = request.label();
  if (request.has_annotation())
    update.annotation = Convert<engine::Annotation>(request.annotation());
  update.clear_annotation = request.clear_annotation();
  if (update.annotation && update.clear_annotation) {
    return Error(Code::kInvalidArgument, "with clear_annotation, annotation must be absent");
  }
  RETURN_IF_ERROR(engine::CheckLabel(request.label()));
  RETURN_IF_ERROR(engine::CheckMetadata("metadata", update.metadata));
  ASSIGN_OR_RETURN(const engine::ChangedImages changed, ChangeImages(call, request, update));
  v1::BatchUpdateImagesResponse response;
  for (const engine::Image& image : changed.before) *response.add_previous() = ToProto(image);
  for (const engine::Image& image : changed.after) *response.add_images() = ToProto(image);
  response.mutable_missing_ids()->Assign(changed.missing_ids.begin(), changed.missing_ids.end());
  return response;
}

StatusOr<v1::BatchDeleteImagesResponse> Delete(const CallContext& call,
                                               const v1::BatchDeleteImagesRequest& request) {
  ASSIGN_OR_RETURN(const engine::ChangedImages changed, ChangeImages(call, request, std::nullopt));
  v1::BatchDeleteImagesResponse response;
  response.mutable_missing_ids()->Assign(changed.missing_ids.begin(), changed.missing_ids.end());
  return response;
}

struct ImageService final
    : Dispatched<
          v1::ImageService::WithStreamedUnaryMethod_BatchAddImages<v1::ImageService::Service>> {
  using Dispatched::Dispatched;
  BOCAGE_UPLOAD_METHOD(v1, BatchAddImages, kChange, Add)
  BOCAGE_UNARY_METHOD(v1, ListImages, kQuery, List)
  BOCAGE_UNARY_METHOD(v1, GetImage, kQuery, Get)
  BOCAGE_UNARY_METHOD(v1, BatchUpdateImages, kChange, Update)
  BOCAGE_UNARY_METHOD(v1, BatchDeleteImages, kChange, Delete)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeImageService(CallDispatcher& dispatcher) {
  return std::make_unique<ImageService>(dispatcher);
}

}  // namespace bocage::coordinator
