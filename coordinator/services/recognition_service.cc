#include <vector>

#include "bocage/v1/recognition.grpc.pb.h"
#include "coordinator/services/conversions.h"
#include "coordinator/services/services.h"
#include "engine/classify.h"
#include "engine/detect.h"
#include "rpc/limits.h"

namespace bocage::coordinator {
namespace {

using Files = std::vector<std::string_view>;

Status CheckShare(std::string_view field, float share) {
  if (share >= 0 && share <= 1) return OkStatus();
  return Error(Code::kInvalidArgument, "{} must be from 0 to 1", field);
}

v1::Classification ClassificationOf(const engine::Classification& answer) {
  v1::Classification message;
  message.set_label(answer.top.front().label);
  message.set_confidence(answer.top.front().confidence);
  message.set_unknown(answer.unknown);
  message.set_unsure(answer.unsure);
  message.set_familiarity(answer.familiarity);
  for (const auto& [label, confidence] : answer.top) {
    v1::Guess& guess = *message.add_top();
    guess.set_label(label);
    guess.set_confidence(confidence);
  }
  if (answer.trained_on) message.set_trained_on(*answer.trained_on);
  message.set_copy_of(answer.copy_of);
  message.set_explanation(answer.explanation);
  return message;
}

template <typename Request>
StatusOr<engine::Answers<engine::Classification>> ClassifyFiles(const CallContext& call,
                                                                const Request& request,
                                                                const Files& files) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  const v1::ClassifyOptions& asked = request.options();
  RETURN_IF_ERROR(CheckRange("options.top", asked.top(), kMaxClasses));
  RETURN_IF_ERROR(CheckShare("options.min_confidence", asked.min_confidence()));
  RETURN_IF_ERROR(CheckShare("options.strictness", asked.strictness()));
  engine::ClassifyOptions options{.explain = asked.explain(),
                                  .min_confidence = asked.min_confidence(),
                                  .check_trained_on = asked.check_trained_on(),
                                  .check_copies = asked.check_copies()};
  if (asked.top() > 0) options.top = asked.top();
  if (asked.has_strictness()) options.strictness = asked.strictness();
  if (asked.has_nearest_signature()) {
    ASSIGN_OR_RETURN(options.nearest_signature,
                     ParseMeasure("options.nearest_signature", asked.nearest_signature()));
  }
  return engine::Classify(*collection, files, options, call.cancelled);
}

StatusOr<v1::ClassifyResponse> ClassifyOne(const CallContext& call,
                                           const v1::ClassifyRequest& request) {
  ASSIGN_OR_RETURN(const auto answers, ClassifyFiles(call, request, {request.content()}));
  RETURN_IF_ERROR(answers.items.front().status());
  v1::ClassifyResponse response;
  response.set_model(answers.model);
  *response.mutable_classification() = ClassificationOf(*answers.items.front());
  return response;
}

StatusOr<v1::BatchClassifyResponse> ClassifyMany(const CallContext& call,
                                                 const v1::BatchClassifyRequest& request) {
  RETURN_IF_ERROR(
      CheckRange("the number of contents", request.contents_size(), rpc::kMaxBatchItems));
  ASSIGN_OR_RETURN(
      const auto answers,
      ClassifyFiles(call, request, Files(request.contents().begin(), request.contents().end())));
  v1::BatchClassifyResponse response;
  response.set_model(answers.model);
  AddItems(answers.items, ClassificationOf, *response.mutable_classifications());
  return response;
}

v1::Detections DetectionsOf(const engine::Scene& scene) {
  v1::Detections message;
  message.set_width(scene.width);
  message.set_height(scene.height);
  for (const auto& [label, confidence, box] : scene.objects) {
    v1::DetectedObject& object = *message.add_objects();
    object.set_label(label);
    object.set_confidence(confidence);
    *object.mutable_box() = ToProto(box);
  }
  message.set_drawing(scene.drawing);
  return message;
}

template <typename Request>
StatusOr<engine::Answers<engine::Scene>> DetectInFiles(const CallContext& call,
                                                       const Request& request, const Files& files) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  const v1::DetectOptions& asked = request.options();
  RETURN_IF_ERROR(CheckShare("options.min_confidence", asked.min_confidence()));
  RETURN_IF_ERROR(CheckRange("options.min_size", asked.min_size(), rpc::kMaxObjectSize));
  engine::DetectOptions options{.min_size = asked.min_size(), .draw = asked.draw()};
  if (asked.has_min_confidence()) options.min_confidence = asked.min_confidence();
  return engine::Detect(*collection, files, options, call.cancelled);
}

StatusOr<v1::DetectResponse> DetectOne(const CallContext& call, const v1::DetectRequest& request) {
  ASSIGN_OR_RETURN(const auto answers, DetectInFiles(call, request, {request.content()}));
  RETURN_IF_ERROR(answers.items.front().status());
  v1::DetectResponse response;
  response.set_model(answers.model);
  *response.mutable_detections() = DetectionsOf(*answers.items.front());
  return response;
}

StatusOr<v1::BatchDetectResponse> DetectMany(const CallContext& call,
                                             const v1::BatchDetectRequest& request) {
  RETURN_IF_ERROR(
      CheckRange("the number of contents", request.contents_size(),
                 request.options().draw() ? rpc::kMaxDrawnScenes : rpc::kMaxBatchItems));
  ASSIGN_OR_RETURN(
      const auto answers,
      DetectInFiles(call, request, Files(request.contents().begin(), request.contents().end())));
  v1::BatchDetectResponse response;
  response.set_model(answers.model);
  AddItems(answers.items, DetectionsOf, *response.mutable_detections());
  return response;
}

struct RecognitionService final
    : Dispatched<v1::RecognitionService::WithStreamedUnaryMethod_Classify<
          v1::RecognitionService::WithStreamedUnaryMethod_BatchClassify<
              v1::RecognitionService::WithStreamedUnaryMethod_Detect<
                  v1::RecognitionService::WithStreamedUnaryMethod_BatchDetect<
                      v1::RecognitionService::Service>>>>> {
  using Dispatched::Dispatched;
  BOCAGE_UPLOAD_METHOD(v1, Classify, kQuery, ClassifyOne)
  BOCAGE_UPLOAD_METHOD(v1, BatchClassify, kQuery, ClassifyMany)
  BOCAGE_UPLOAD_METHOD(v1, Detect, kQuery, DetectOne)
  BOCAGE_UPLOAD_METHOD(v1, BatchDetect, kQuery, DetectMany)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeRecognitionService(CallDispatcher& dispatcher) {
  return std::make_unique<RecognitionService>(dispatcher);
}

}  // namespace bocage::coordinator
