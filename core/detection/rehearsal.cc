#include "core/detection/rehearsal.h"

#include <algorithm>

#include "core/detection/sizes.h"

namespace bocage::detection {
namespace {

// A proposal whose overlap with an object lies between these is neither right nor wrong.
constexpr float kLeastRightOverlap = 0.6F;
constexpr float kMostWrongOverlap = 0.4F;
constexpr int kFalseAlarmsPerScene = 6;
constexpr size_t kProposalsPerScene = 30;

// About as far off as a proposal is.
Frame Shaken(const Frame& frame, Random& random) {
  const auto share = [&](double most) { return static_cast<float>(random.Uniform(-most, most)); };
  return Corrected(frame, {share(0.08), share(0.08), share(0.13), share(0.13)})[0];
}

}  // namespace

std::vector<Lesson> Rehearse(const anchored::Lens& lens, const Finder& finder, const Stage& stage,
                             uint64_t seed, int number, Surveyor& surveyor) {
  Random random(seed, Purpose::kStaging, {static_cast<uint64_t>(number)});
  const Script script = {.side = 320,
                         .objects = random.Chance(0.2) ? 0 : 6,
                         .smallest = 0.9 * kSmallestObject,
                         .largest = 170,
                         .fold = number % anchored::kFolds};
  const StagedScene staged = stage.Compose(script, {random.Next(), Purpose::kStaging});
  const Octaves octaves(staged.picture);
  const TurnedScene scene(octaves);
  std::vector<Lesson> lessons;
  const auto teach = [&](const Proposal& proposal, int label, const Correction& correction) {
    const anchored::Density* channels =
        &surveyor.Look(lens, scene, WindowOn(proposal.frame)).at(0, anchored::Pooling::kCell);
    lessons.push_back({{channels, channels + anchored::channel::Count(lens.optics)},
                       label,
                       correction,
                       proposal.support});
  };

  const std::vector<Proposal> proposals =
      finder.Propose(FinderLens(lens), scene, kSmallestObject, kProposalsPerScene, surveyor);
  for (const StagedScene::Actor& actor : staged.actors) {
    const auto found = std::ranges::find_if(proposals, [&](const Proposal& proposal) {
      return Overlap(proposal.frame, actor.frame()) >= kLeastRightOverlap;
    });
    const Proposal shown =
        found == proposals.end() ? Proposal{Shaken(actor.frame(), random), 0} : *found;
    teach(shown, actor.label, CorrectionFrom(shown.frame, actor.frames));
  }
  int false_alarms = 0;
  for (const Proposal& proposal : proposals) {
    const auto is_near = [&](const StagedScene::Actor& actor) {
      return Overlap(proposal.frame, actor.frame()) >= kMostWrongOverlap;
    };
    if (std::ranges::any_of(staged.actors, is_near)) continue;
    teach(proposal, stage.class_count(), {});
    if (++false_alarms == kFalseAlarmsPerScene) break;
  }
  return lessons;
}

}  // namespace bocage::detection
