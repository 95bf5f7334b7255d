#include "bocage/v1/recognition.grpc.pb.h"
#include "coordinator/classifier.h"
#include "coordinator/services/services.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

class RecognitionService final : public v1::RecognitionService::Service {
 public:
  explicit RecognitionService(const SearchGrounds& grounds) : grounds_(grounds) {}

  grpc::Status Classify(grpc::ServerContext* /*context*/, const v1::ClassifyRequest* request,
                        v1::ClassifyResponse* response) override {
    return Reply(ClassifyOne(*request), response);
  }

  grpc::Status BatchClassify(grpc::ServerContext* /*context*/,
                             const v1::BatchClassifyRequest* request,
                             v1::BatchClassifyResponse* response) override {
    return Reply(ClassifyMany(*request), response);
  }

 private:
  template <typename Request>
  StatusOr<Classifier> Open(const Request& request) const {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.collection()));
    RETURN_IF_ERROR(CheckRange("options.top", request.options().top(), kMostClasses));
    return Classifier::Open(grounds_, collection, request.options());
  }

  StatusOr<v1::ClassifyResponse> ClassifyOne(const v1::ClassifyRequest& request) const {
    ASSIGN_OR_RETURN(const Classifier classifier, Open(request));
    StatusOr<v1::Classification> answer;
    grounds_.pool.ForEach(1, [&](int) { answer = classifier.classify(request.content()); });
    v1::ClassifyResponse response;
    response.set_model(classifier.model);
    ASSIGN_OR_RETURN(*response.mutable_classification(), std::move(answer));
    return response;
  }

  StatusOr<v1::BatchClassifyResponse> ClassifyMany(const v1::BatchClassifyRequest& request) const {
    const int count = request.contents_size();
    RETURN_IF_ERROR(CheckRange("the number of contents", count, rpc::kMostBatchItems));
    ASSIGN_OR_RETURN(const Classifier classifier, Open(request));
    v1::BatchClassifyResponse response;
    response.set_model(classifier.model);
    for (int i = 0; i < count; ++i) response.add_classifications();
    grounds_.pool.ForEach(count, [&](int i) {
      FillItem(classifier.classify(request.contents(i)), *response.mutable_classifications(i));
    });
    return response;
  }

  SearchGrounds grounds_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeRecognitionService(const SearchGrounds& grounds) {
  return std::make_unique<RecognitionService>(grounds);
}

}  // namespace bocage::coordinator
