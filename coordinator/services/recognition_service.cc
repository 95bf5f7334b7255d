#include "bocage/v1/recognition.grpc.pb.h"
#include "coordinator/classifier.h"
#include "coordinator/services/services.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

template <typename Request>
StatusOr<Classifier> OpenClassifier(const Grounds& grounds, const Request& request) {
  ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.collection()));
  RETURN_IF_ERROR(CheckRange("options.top", request.options().top(), kMostClasses));
  return Classifier::Open(grounds, collection, request.options());
}

StatusOr<v1::ClassifyResponse> ClassifyOne(const Grounds& grounds,
                                           const v1::ClassifyRequest& request) {
  ASSIGN_OR_RETURN(const Classifier classifier, OpenClassifier(grounds, request));
  StatusOr<v1::Classification> answer;
  RETURN_IF_ERROR(
      grounds.ForEach(1, [&](int) { answer = classifier.classify(request.content()); }));
  v1::ClassifyResponse response;
  response.set_model(classifier.model);
  ASSIGN_OR_RETURN(*response.mutable_classification(), std::move(answer));
  return response;
}

StatusOr<v1::BatchClassifyResponse> ClassifyMany(const Grounds& grounds,
                                                 const v1::BatchClassifyRequest& request) {
  const int count = request.contents_size();
  RETURN_IF_ERROR(CheckRange("the number of contents", count, rpc::kMostBatchItems));
  ASSIGN_OR_RETURN(const Classifier classifier, OpenClassifier(grounds, request));
  v1::BatchClassifyResponse response;
  response.set_model(classifier.model);
  for (int i = 0; i < count; ++i) response.add_classifications();
  RETURN_IF_ERROR(grounds.ForEach(count, [&](int i) {
    FillItem(classifier.classify(request.contents(i)), *response.mutable_classifications(i));
  }));
  return response;
}

class RecognitionService final : public v1::RecognitionService::Service {
 public:
  explicit RecognitionService(Front& front) : front_(front) {}

  grpc::Status Classify(grpc::ServerContext* context, const v1::ClassifyRequest* request,
                        v1::ClassifyResponse* response) override {
    return front_.Answer(context, kQuery, request, response, ClassifyOne);
  }

  grpc::Status BatchClassify(grpc::ServerContext* context, const v1::BatchClassifyRequest* request,
                             v1::BatchClassifyResponse* response) override {
    return front_.Answer(context, kQuery, request, response, ClassifyMany);
  }

 private:
  Front& front_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeRecognitionService(Front& front) {
  return std::make_unique<RecognitionService>(front);
}

}  // namespace bocage::coordinator
