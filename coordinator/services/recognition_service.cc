#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

#include "bocage/v1/recognition.grpc.pb.h"
#include "coordinator/services/services.h"
#include "imaging/decode.h"
#include "imaging/draw.h"
#include "imaging/encode.h"
#include "imaging/resize.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

constexpr int kDefaultTop = 3;

// Ties go to the earlier class.
std::vector<int> Likeliest(const std::vector<float>& confidences, size_t count) {
  std::vector<int> classes(std::min(count, confidences.size()));
  const auto rank = [&](int label) { return std::pair(-confidences[label], label); };
  std::ranges::partial_sort_copy(std::views::iota(0, static_cast<int>(confidences.size())), classes,
                                 {}, rank, rank);
  return classes;
}

StatusOr<v1::Classification> ClassifyFile(const Model& model, std::string_view file,
                                          const v1::ClassifyOptions& options) {
  ASSIGN_OR_RETURN(const imaging::DecodedImage image, imaging::DecodeImage(file));
  const Forest& forest = *model.forest;
  const std::optional<int> side = forest.side();
  const Picture square = side ? imaging::Resize(image.picture, *side, *side) : Picture();
  const Picture& seen = side ? square : image.picture;
  const Verdict verdict = forest.Classify(seen);
  const std::vector<int> top =
      Likeliest(verdict.confidences, options.top() == 0 ? kDefaultTop : options.top());

  v1::Classification answer;
  answer.set_label(model.labels[top.front()]);
  answer.set_confidence(verdict.confidences[top.front()]);
  answer.set_unknown(verdict.unknown);
  for (const int label : top) {
    v1::Guess& guess = *answer.add_top();
    guess.set_label(model.labels[label]);
    guess.set_confidence(verdict.confidences[label]);
  }
  if (options.explain()) {
    answer.set_explanation(imaging::EncodePng(
        imaging::DrawEvidence(image.picture, forest.Explain(seen, top.front()))));
  }
  return answer;
}

class RecognitionService final : public v1::RecognitionService::Service {
 public:
  RecognitionService(Catalog& catalog, ThreadPool& pool) : catalog_(catalog), pool_(pool) {}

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
  StatusOr<std::shared_ptr<const NamedModel>> ModelFor(const Request& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.collection()));
    RETURN_IF_ERROR(CheckRange("options.top", request.options().top(), kMostClasses));
    return catalog_.Active(collection);
  }

  StatusOr<v1::ClassifyResponse> ClassifyOne(const v1::ClassifyRequest& request) {
    ASSIGN_OR_RETURN(const auto active, ModelFor(request));
    StatusOr<v1::Classification> answer;
    pool_.ForEach(1, [&](int) {
      answer = ClassifyFile(active->model, request.content(), request.options());
    });
    v1::ClassifyResponse response;
    response.set_model(active->name);
    ASSIGN_OR_RETURN(*response.mutable_classification(), std::move(answer));
    return response;
  }

  StatusOr<v1::BatchClassifyResponse> ClassifyMany(const v1::BatchClassifyRequest& request) {
    const int count = request.contents_size();
    RETURN_IF_ERROR(CheckRange("the number of contents", count, rpc::kMostBatchItems));
    ASSIGN_OR_RETURN(const auto active, ModelFor(request));
    v1::BatchClassifyResponse response;
    response.set_model(active->name);
    for (int i = 0; i < count; ++i) response.add_classifications();
    pool_.ForEach(count, [&](int i) {
      FillItem(ClassifyFile(active->model, request.contents(i), request.options()),
               *response.mutable_classifications(i));
    });
    return response;
  }

  Catalog& catalog_;
  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeRecognitionService(Catalog& catalog, ThreadPool& pool) {
  return std::make_unique<RecognitionService>(catalog, pool);
}

}  // namespace bocage::coordinator
