#include "bocage/v1/images.grpc.pb.h"
#include "coordinator/library/library.h"
#include "coordinator/services/services.h"
#include "imaging/decode.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

class ImageService final : public v1::ImageService::Service {
 public:
  explicit ImageService(Library& library) : library_(library) {}

  grpc::Status BatchAddImages(grpc::ServerContext* /*context*/,
                              const v1::BatchAddImagesRequest* request,
                              v1::BatchAddImagesResponse* response) override {
    return Reply(Add(*request), response);
  }

  grpc::Status ListImages(grpc::ServerContext* /*context*/, const v1::ListImagesRequest* request,
                          v1::ListImagesResponse* response) override {
    return Reply(List(*request), response);
  }

  grpc::Status GetImage(grpc::ServerContext* /*context*/, const v1::GetImageRequest* request,
                        v1::GetImageResponse* response) override {
    return Reply(Get(*request), response);
  }

  grpc::Status BatchUpdateImages(grpc::ServerContext* /*context*/,
                                 const v1::BatchUpdateImagesRequest* request,
                                 v1::BatchUpdateImagesResponse* response) override {
    return Reply(Update(*request), response);
  }

  grpc::Status BatchDeleteImages(grpc::ServerContext* /*context*/,
                                 const v1::BatchDeleteImagesRequest* request,
                                 v1::BatchDeleteImagesResponse* /*response*/) override {
    return rpc::ToGrpc(Delete(*request));
  }

 private:
  StatusOr<v1::BatchAddImagesResponse> Add(const v1::BatchAddImagesRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(
        CheckRange("the number of images", request.images_size(), rpc::kMostBatchItems));
    return library_.Add(collection, request);
  }

  StatusOr<v1::ListImagesResponse> List(const v1::ListImagesRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(CheckRange("page_size", request.page_size(), rpc::kMostBatchItems));
    RETURN_IF_ERROR(CheckFilter("filter", request.filter()));
    return library_.List(collection, request);
  }

  StatusOr<v1::GetImageResponse> Get(const v1::GetImageRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(CheckRange("thumbnail_side", request.thumbnail_side(), imaging::kPictureSide));
    return library_.Get(collection, request);
  }

  StatusOr<v1::BatchUpdateImagesResponse> Update(const v1::BatchUpdateImagesRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(CheckRange("the number of ids", request.ids_size(), rpc::kMostBatchItems));
    RETURN_IF_ERROR(CheckLabel(request.label()));
    RETURN_IF_ERROR(CheckMetadata("metadata", request.metadata()));
    return library_.Update(collection, request);
  }

  Status Delete(const v1::BatchDeleteImagesRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(CheckRange("the number of ids", request.ids_size(), rpc::kMostBatchItems));
    return library_.Delete(collection, request);
  }

  Library& library_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeImageService(Library& library) {
  return std::make_unique<ImageService>(library);
}

}  // namespace bocage::coordinator
