#include "core/learners/rcnn/search.h"

#include <algorithm>
#include <utility>

#include "core/learning/calibration.h"

namespace bocage::rcnn {
namespace {

// Proposals are verified from the strongest down, until too many prove unlikely: one for each
// area that holds so many of the smallest objects.
constexpr float kMinPatience = 10;
constexpr float kCapacityPerPatience = 60;
// By a likely one. Were it all, a large scene would be searched longer for each of its pixels.
constexpr float kPatienceRegained = 20;
constexpr float kHopelessConfidence = 0.02F;
constexpr float kLikelyConfidence = 0.1F;
// The proposer's share in the logit of objectness, beside the verifiers'.
constexpr float kProposerWeight = 0.7F;

bool IsSameObject(const Detection& stronger, const Detection& weaker) {
  const float covered = IntersectionOverSmaller(stronger.box, weaker.box);
  return IoU(stronger.box, weaker.box) > 0.5F || (stronger.label == weaker.label && covered > 0.8F);
}

// `sums` are of the outputs of `count` verifiers.
Detection Interpret(const Detection& proposal, std::vector<float> sums, size_t count) {
  for (float& sum : sums) sum /= static_cast<float>(count);
  const std::vector<float> shares = Softmax(std::span(sums).subspan(Verifier::kClasses));
  const int label = ArgMax(shares);
  const float objectness =
      Sigmoid(sums[Verifier::kObjectness] + kProposerWeight * Logit(proposal.confidence));
  return {label, objectness * shares[label], ApplyDelta(proposal.box, &sums[Verifier::kDelta])};
}

// A cascade: a proposal that the verifiers so far find hopeless is not shown to the next.
Detection Verify(std::span<const Verifier> verifiers, int class_count, const Planes& scene,
                 const Detection& proposal) {
  thread_local convnet::Tensor window;
  thread_local convnet::Workspace workspace;
  window.Reshape({1, Verifier::kSide, Verifier::kSide, convnet::kInputChannels});
  DrawPatch(scene, Verifier::WindowOn(proposal.box), {}, 0, window);
  std::vector<float> sums(Verifier::kClasses + class_count);
  Detection detection{};
  for (size_t i = 0; i < verifiers.size(); ++i) {
    const float* outputs = verifiers[i].network.Run(window, workspace).At(0);
    for (size_t c = 0; c < sums.size(); ++c) sums[c] += outputs[c];
    detection = Interpret(proposal, sums, i + 1);
    if (detection.confidence < kHopelessConfidence) break;
  }
  detection.box = ClipTo(detection.box, scene[0].width(), scene[0].height());
  return detection;
}

}  // namespace

std::vector<Detection> Search(const Proposer& proposer, std::span<const Verifier> verifiers,
                              int class_count, const Planes& scene, const SizeRange& sizes,
                              Effort effort, const Rescore& rescore) {
  const bool is_thorough = effort == Effort::kThorough;
  const std::vector<Detection> proposals = proposer.Propose(scene, sizes, is_thorough);
  const float capacity = static_cast<float>(scene[0].width()) / sizes.smallest *
                         static_cast<float>(scene[0].height()) / sizes.smallest;
  const float patience = std::max(kMinPatience, capacity / kCapacityPerPatience);
  std::vector<Detection> found;
  float unlikely = 0;
  for (const Detection& proposal : proposals) {
    const auto verify = [&](const Box& box) {
      return Verify(verifiers, class_count, scene, {0, proposal.confidence, box});
    };
    Detection detection = verify(proposal.box);
    if (detection.box.area() >= 1) {
      if (rescore) detection = rescore(detection, verify);
      found.push_back(detection);
    }
    unlikely = detection.confidence < kLikelyConfidence
                   ? unlikely + 1
                   : std::max(0.0F, unlikely - kPatienceRegained);
    if (unlikely >= patience) break;
  }
  std::vector<Detection> kept;
  for (const Maximum& maximum :
       SuppressNonMaxima(std::move(found), 4 * sizes.smallest, IsSameObject))
    kept.push_back(is_thorough ? maximum.Voted() : maximum.kept);
  return kept;
}

}  // namespace bocage::rcnn
