#include "bocage/v1/images.grpc.pb.h"
#include "coordinator/services/services.h"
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

 private:
  StatusOr<v1::BatchAddImagesResponse> Add(const v1::BatchAddImagesRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(
        CheckRange("the number of images", request.images_size(), rpc::kMostBatchItems));
    return library_.Add(collection, request);
  }

  Library& library_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeImageService(Library& library) {
  return std::make_unique<ImageService>(library);
}

}  // namespace bocage::coordinator
