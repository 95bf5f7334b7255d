#include "core/detection/detector.h"

#include <algorithm>
#include <functional>

#include "core/detection/sizes.h"
#include "core/forest/anchored/calibration.h"

namespace bocage::detection {
namespace {

// How many of its smallest objects would fill an ordinary scene: 640 by 480 pixels, say.
constexpr float kOrdinaryRoom = 75;
// So many proposals are checked in an ordinary scene, and some more for each that proves likely.
constexpr int kFewestChecks = 14;
constexpr int kChecksPerLikely = 3;
constexpr int kMostProposals = 150;
constexpr float kLeastLikely = 0.1F;
// Fewer than the turns, since much of what misleads at one also does at others.
constexpr double kMoreAlarmsIfTurned = 3;
// A proposal with less confidence than this, for each checker so far, is shown to no others.
constexpr float kHopeless = 0.02F;

// Whether `weaker` is most likely another look at the same object, or at a part of it.
bool Explains(const Detection& stronger, const Detection& weaker) {
  const float covered = SharedArea(stronger.frame, weaker.frame) /
                        std::min(stronger.frame.area(), weaker.frame.area());
  if (stronger.label == weaker.label) return covered > 0.5F;
  // A small object may stand in front of a large one, but must then be beyond doubt.
  return Overlap(stronger.frame, weaker.frame) > 0.45F ||
         (covered > 0.7F && weaker.frame.area() < stronger.frame.area() &&
          weaker.confidence < 0.95F);
}

float AreaOf(const TurnedScene& scene) {
  return static_cast<float>(scene.upright().width() * scene.upright().height());
}

Frame CutTo(const Picture& picture, const Frame& frame) {
  const auto width = static_cast<float>(picture.width);
  const auto height = static_cast<float>(picture.height);
  return Frame::Between(
      std::clamp(frame.left(), 0.0F, width), std::clamp(frame.top(), 0.0F, height),
      std::clamp(frame.right(), 0.0F, width), std::clamp(frame.bottom(), 0.0F, height));
}

}  // namespace

Detector Detector::Read(ByteReader& reader, int class_count) {
  Parts parts{.class_count = class_count,
              .any_rotation = reader.Get<uint8_t>() != 0,
              .lens = anchored::Lens::Read(reader)};
  parts.finder = Finder::Read(reader, parts.lens.optics);
  for (uint32_t left = reader.GetCount(1); left > 0 && reader.ok(); --left) {
    parts.checkers.push_back(Checker::Read(reader, parts.lens.optics, class_count));
  }
  reader.Require(!parts.checkers.empty());
  parts.odds = Odds::Read(reader);
  return Detector(std::move(parts));
}

void Detector::Write(ByteWriter& writer) const {
  writer.Put(uint8_t{parts_.any_rotation});
  parts_.lens.Write(writer);
  parts_.finder.Write(writer);
  writer.Put(static_cast<uint32_t>(parts_.checkers.size()));
  for (const Checker& checker : parts_.checkers) checker.Write(writer);
  parts_.odds.Write(writer);
}

Detection Detector::Check(const TurnedScene& scene, const Proposal& proposal,
                          Surveyor& surveyor) const {
  const anchored::PooledView& view = surveyor.Look(parts_.lens, scene, WindowOn(proposal.frame));
  // A large scene has more places for a small false alarm, and no more objects for that.
  const double places =
      AreaOf(scene) / (proposal.frame.longer_side() * proposal.frame.longer_side());
  const double rarity =
      std::max(1.0, places / kOrdinaryRoom) * (parts_.any_rotation ? kMoreAlarmsIfTurned : 1);
  std::vector<float> scores(parts_.class_count);
  Correction correction{};
  Detection detection{};
  float asked = 0;
  for (const Checker& checker : parts_.checkers) {
    checker.Judge(view, surveyor.walker(), scores, correction);
    ++asked;
    detection.label = anchored::Winner(scores);
    const float merit = Merit(scores[detection.label] / asked, proposal.support);
    detection.confidence = parts_.odds.Confidence(merit, rarity);
    if (detection.confidence < kHopeless * asked) break;
  }
  for (float& part : correction) part /= asked;
  detection.frame = scene.TurnBack(Corrected(proposal.frame, correction));
  return detection;
}

void Detector::Search(const TurnedScene& scene, float smallest,
                      std::vector<Detection>& checked) const {
  thread_local Surveyor surveyor;
  const float ordinary_scenes =
      std::max(1.0F, AreaOf(scene) / (smallest * smallest) / kOrdinaryRoom);
  const std::vector<Proposal> proposals =
      parts_.finder.Propose(FinderLens(parts_.lens), scene, smallest,
                            static_cast<size_t>(kMostProposals * ordinary_scenes), surveyor);
  auto checks = static_cast<size_t>(kFewestChecks * ordinary_scenes);
  for (size_t i = 0; i < std::min(checks, proposals.size()); ++i) {
    checked.push_back(Check(scene, proposals[i], surveyor));
    if (checked.back().confidence >= kLeastLikely) checks += kChecksPerLikely;
  }
}

std::vector<Detection> Detector::Detect(const Picture& picture, float smallest) const {
  const Octaves scene(parts_.lens.optics.colour ? picture : ToGrey(picture));
  std::vector<Detection> checked;
  for (int eighths = 0; eighths < (parts_.any_rotation ? kEighths : 1); ++eighths) {
    Search(TurnedScene(scene, eighths), smallest, checked);
  }
  std::ranges::stable_sort(checked, std::greater(), &Detection::confidence);
  std::vector<Detection> found;
  for (Detection& detection : checked) {
    detection.frame = CutTo(picture, detection.frame);
    const auto explains = [&](const Detection& stronger) { return Explains(stronger, detection); };
    if (detection.frame.area() >= 1 && std::ranges::none_of(found, explains))
      found.push_back(detection);
  }
  return found;
}

}  // namespace bocage::detection
