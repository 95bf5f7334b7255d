#include "core/learners/detector/detector.h"

#include <algorithm>
#include <functional>

#include "core/learners/detector/settings.h"
#include "core/learning/calibration.h"

namespace bocage::detector {
namespace {

// How many objects of the smallest size fit in a typical scene, such as one of 640 by 480 pixels.
constexpr float kTypicalCapacity = 75;
// This many proposals are verified in a typical scene, and more for each that proves likely.
constexpr int kMinVerified = 14;
constexpr int kVerifiedPerLikely = 3;
constexpr int kMaxProposals = 150;
constexpr float kLikelyConfidence = 0.1F;
// Searching eight rotations multiplies false positives by less than eight, as they are correlated.
constexpr double kFalsePositiveFactorIfRotated = 3;
// Cascade: a proposal is rejected early if its confidence is below this times the verifiers so far.
constexpr float kEarlyRejectConfidence = 0.02F;

// For non-maximum suppression: whether `weaker` is probably the same object, or a part of it.
bool Suppresses(const Detection& stronger, const Detection& weaker) {
  const float covered = IntersectionOverSmaller(stronger.box, weaker.box);
  if (stronger.label == weaker.label) return covered > 0.5F;
  // A small object may stand in front of a large one, but then needs a high confidence.
  return IoU(stronger.box, weaker.box) > 0.45F ||
         (covered > 0.7F && weaker.box.area() < stronger.box.area() && weaker.confidence < 0.95F);
}

float AreaOf(const RotatedScene& scene) {
  return static_cast<float>(scene.upright().width() * scene.upright().height());
}

Box ClipTo(const Picture& picture, const Box& box) {
  const auto width = static_cast<float>(picture.width);
  const auto height = static_cast<float>(picture.height);
  return Box::Between(std::clamp(box.left(), 0.0F, width), std::clamp(box.top(), 0.0F, height),
                      std::clamp(box.right(), 0.0F, width), std::clamp(box.bottom(), 0.0F, height));
}

}  // namespace

Detector Detector::Read(ByteReader& reader, int class_count) {
  Parts parts{.class_count = class_count,
              .any_rotation = reader.Get<uint8_t>() != 0,
              .channel_model = ChannelModel::Read(reader)};
  parts.proposer = Proposer::Read(reader, parts.channel_model.spec);
  parts.verifiers = reader.GetList<Verifier>(parts.channel_model.spec, class_count);
  reader.Require(!parts.verifiers.empty());
  parts.calibration = PlattCalibration::Read(reader);
  return Detector(std::move(parts));
}

void Detector::Write(ByteWriter& writer) const {
  writer.Put(uint8_t{parts_.any_rotation}, parts_.channel_model, parts_.proposer, parts_.verifiers,
             parts_.calibration);
}

Detection Detector::Verify(const RotatedScene& scene, const Proposal& proposal,
                           SceneScanner& scanner) const {
  const PooledView& view = scanner.Describe(parts_.channel_model, scene, WindowOn(proposal.box));
  // A large scene offers more places for a small false positive, but no more objects.
  const double places = AreaOf(scene) / (proposal.box.longer_side() * proposal.box.longer_side());
  const double odds_divisor = std::max(1.0, places / kTypicalCapacity) *
                              (parts_.any_rotation ? kFalsePositiveFactorIfRotated : 1);
  std::vector<float> scores(parts_.class_count);
  BoxDelta delta{};
  Detection detection{};
  float verifiers_run = 0;
  for (const Verifier& verifier : parts_.verifiers) {
    verifier.Score(view, scanner.walker(), scores, delta);
    ++verifiers_run;
    detection.label = ArgMax(scores);
    const float score = CombinedScore(scores[detection.label] / verifiers_run, proposal.objectness);
    detection.confidence = parts_.calibration.Confidence(score, odds_divisor);
    if (detection.confidence < kEarlyRejectConfidence * verifiers_run) break;
  }
  for (float& part : delta) part /= verifiers_run;
  detection.box = scene.RotateBack(ApplyDelta(proposal.box, delta));
  return detection;
}

void Detector::Search(const RotatedScene& scene, float smallest,
                      std::vector<Detection>& verified) const {
  thread_local SceneScanner scanner;
  const float typical_scenes =
      std::max(1.0F, AreaOf(scene) / (smallest * smallest) / kTypicalCapacity);
  const std::vector<Proposal> proposals =
      parts_.proposer.Propose(ProposerChannelModel(parts_.channel_model), scene, smallest,
                              static_cast<size_t>(kMaxProposals * typical_scenes), scanner);
  auto quota = static_cast<size_t>(kMinVerified * typical_scenes);
  for (size_t i = 0; i < std::min(quota, proposals.size()); ++i) {
    verified.push_back(Verify(scene, proposals[i], scanner));
    if (verified.back().confidence >= kLikelyConfidence) quota += kVerifiedPerLikely;
  }
}

std::vector<Detection> Detector::Detect(const Picture& picture, float smallest) const {
  const Pyramid scene(parts_.channel_model.spec.colour ? picture : ToGrey(picture));
  std::vector<Detection> verified;
  for (int eighths = 0; eighths < (parts_.any_rotation ? kEighths : 1); ++eighths) {
    Search(RotatedScene(scene, eighths), smallest, verified);
  }
  std::ranges::stable_sort(verified, std::greater(), &Detection::confidence);
  std::vector<Detection> found;
  for (Detection& detection : verified) {
    detection.box = ClipTo(picture, detection.box);
    const auto suppresses = [&](const Detection& stronger) {
      return Suppresses(stronger, detection);
    };
    if (detection.box.area() >= 1 && std::ranges::none_of(found, suppresses))
      found.push_back(detection);
  }
  return found;
}

}  // namespace bocage::detector
