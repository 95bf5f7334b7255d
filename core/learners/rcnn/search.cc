#include "core/learners/rcnn/search.h"

#include <algorithm>
#include <utility>

#include "core/learning/calibration.h"

namespace bocage::rcnn {
namespace {

// Proposals are verified in batches, from the strongest down, until this many batches in a row have
// nothing likely for each area that holds kTypicalCapacity of the smallest objects.
constexpr size_t kBatch = 8;
constexpr float kIdleBatches = 1;
constexpr float kTypicalCapacity = 300;
constexpr float kLikelyConfidence = 0.1F;
// The proposer's share in the logit of objectness, beside the verifiers'.
constexpr float kProposerWeight = 0.7F;

bool IsSameObject(const Detection& stronger, const Detection& weaker) {
  const float covered =
      IntersectionArea(stronger.box, weaker.box) / std::min(stronger.box.area(), weaker.box.area());
  return IoU(stronger.box, weaker.box) > 0.5F || (stronger.label == weaker.label && covered > 0.8F);
}

std::vector<Detection> Verify(std::span<const Verifier> verifiers, int class_count,
                              const Planes& scene, std::span<const Detection> proposals) {
  thread_local convnet::Tensor windows;
  convnet::Workspace workspace;
  const int count = static_cast<int>(proposals.size());
  windows.Reshape({count, Verifier::kSide, Verifier::kSide, convnet::kInputChannels});
  for (int i = 0; i < count; ++i) {
    DrawPatch(scene, Verifier::WindowOn(proposals[i].box), {}, i, windows);
  }
  std::vector means(count, std::vector<float>(Verifier::kClasses + class_count));
  for (const Verifier& verifier : verifiers) {
    const convnet::Tensor& outputs = verifier.network.Run(windows, workspace);
    for (int i = 0; i < count; ++i) {
      for (size_t c = 0; c < means[i].size(); ++c) {
        means[i][c] += outputs.At(i)[c] / static_cast<float>(verifiers.size());
      }
    }
  }
  std::vector<Detection> verified;
  for (int i = 0; i < count; ++i) {
    const std::vector<float> shares = Softmax(std::span(means[i]).subspan(Verifier::kClasses));
    const int label = ArgMax(shares);
    const float objectness =
        Sigmoid(means[i][Verifier::kObjectness] + kProposerWeight * Logit(proposals[i].confidence));
    const Box box = ClipTo(ApplyDelta(proposals[i].box, &means[i][Verifier::kDelta]),
                           scene[0].width(), scene[0].height());
    if (box.area() >= 1) verified.push_back({label, objectness * shares[label], box});
  }
  return verified;
}

}  // namespace

std::vector<Detection> Search(const Proposer& proposer, std::span<const Verifier> verifiers,
                              int class_count, const Planes& scene, const SizeRange& sizes) {
  const std::vector<Detection> proposals = proposer.Propose(scene, sizes);
  const float capacity = static_cast<float>(scene[0].width()) / sizes.smallest *
                         static_cast<float>(scene[0].height()) / sizes.smallest;
  const float patience = kIdleBatches * std::max(1.0F, capacity / kTypicalCapacity);
  std::vector<Detection> found;
  float idle = 0;
  for (size_t first = 0; first < proposals.size() && idle < patience; first += kBatch) {
    ++idle;
    const auto batch = std::span(proposals).subspan(first, std::min(kBatch, proposals.size() - first));
    for (const Detection& detection : Verify(verifiers, class_count, scene, batch)) {
      found.push_back(detection);
      if (detection.confidence >= kLikelyConfidence) idle = 0;
    }
  }
  return SuppressNonMaxima(std::move(found), 4 * sizes.smallest, IsSameObject);
}

}  // namespace bocage::rcnn
