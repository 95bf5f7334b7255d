#include "core/learners/rcnn/rescorer_trainer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/learners/rcnn/verifier_trainer.h"
#include "core/learning/ridge.h"

namespace bocage::rcnn {
namespace {

// The target of a class's score rises from 0 to 1 between these overlaps with an object.
constexpr float kBackgroundIoU = 0.25F;
constexpr float kObjectIoU = 0.65F;
// A box that overlaps less shows too little of an object to be moved onto it.
constexpr float kMinIoUToCorrect = 0.15F;

// A part of an object, or the object with much around it.
Box Misfit(Box box, Random& random) {
  const auto draw = [&](double low, double high) {
    return static_cast<float>(random.Uniform(low, high));
  };
  const float zoom = random.Chance(0.65) ? draw(0.25, 0.6) : draw(1.7, 2.6);
  const auto stretch = static_cast<float>(random.LogUniform(-0.3, 0.3));
  box.x += box.width * (1 - zoom) * draw(-0.5, 0.5);
  box.y += box.height * (1 - zoom) * draw(-0.5, 0.5);
  box.width *= zoom * stretch;
  box.height *= zoom / stretch;
  return box;
}

// Cameras sharpen or blur, and add noise. A backbone notices, and pasted scenes have neither.
Picture AsIfByCamera(const Picture& crop, Random& random) {
  const double sharpening = random.Uniform(-1, 3);
  const double noise = random.Uniform(0, 24);
  Picture seen = crop;
  const int across = crop.channels;
  const int down = crop.width * across;
  for (int i = down; i < std::ssize(crop.pixels) - down; ++i) {
    const uint8_t* at = &crop.pixels[i];
    const double detail = *at - (at[-across] + at[across] + at[-down] + at[down]) / 4.0;
    seen.pixels[i] = static_cast<uint8_t>(
        std::clamp(*at + sharpening * detail + random.Uniform(-noise, noise), 0.0, 255.0));
  }
  return seen;
}

// Boxes of each kind in turn: false alarms while those last, misfits, and ever closer fits.
class BoxSampler {
 public:
  BoxSampler(const TrainingSetup& setup, std::vector<ObjectSampler::Pick> false_alarms)
      : objects_(setup.scenes, setup.class_count), false_alarms_(std::move(false_alarms)) {}

  ObjectSampler::Pick Draw(int turn, Random& random) {
    constexpr std::array kJitters = {0.07, 0.2, 0.45};
    const size_t kind = turn % (kJitters.size() + 2);
    if (kind == kJitters.size() && !false_alarms_.empty()) {
      std::swap(false_alarms_[random.Below(false_alarms_.size())], false_alarms_.back());
      const ObjectSampler::Pick pick = false_alarms_.back();
      false_alarms_.pop_back();
      return pick;
    }
    const auto& [scene, box] = objects_.Draw(random);
    return {scene,
            kind < kJitters.size() ? Jitter(box, kJitters[kind], random) : Misfit(box, random)};
  }

 private:
  ObjectSampler objects_;
  std::vector<ObjectSampler::Pick> false_alarms_;
};

// Fits some of the outputs to their targets. An example with a huge penalty does not count.
void Solve(Plane gram, const std::vector<float>& penalties, const Plane& targets, int first,
           int end, Plane& coefficients) {
  for (int row = 0; row < gram.height(); ++row) gram.Row(row)[row] += penalties[row];
  const Plane inverse = InvertSymmetric(std::move(gram));
  for (int row = 0; row < inverse.height(); ++row) {
    for (int other = 0; other < inverse.height(); ++other) {
      for (int output = first; output < end; ++output)
        coefficients.Row(row)[output] += inverse.Row(row)[other] * targets.Row(other)[output];
    }
  }
}

}  // namespace

StatusOr<KernelRidge> TrainRescorer(const TrainingSetup& setup, const Backbone& backbone,
                                    const Proposer& proposer, bool is_from_cutouts, Random random) {
  constexpr float kDecay = 1;
  constexpr float kPenalty = 0.2F;
  constexpr float kIgnored = 1e4F;
  const int count = std::min(KernelRidge::kMaxExamples, setup.steps + 10 * setup.class_count);
  std::vector<ObjectSampler::Pick> false_alarms;
  for (const TrainingScene* scene : setup.scenes) {
    RETURN_IF_ERROR(setup.check_cancelled());
    std::vector<Detection> mined = MineHardNegatives(proposer, *scene);
    mined.resize(std::min(mined.size(), count / setup.scenes.size() / 4 + 1));
    for (const Detection& each : mined) false_alarms.push_back({scene, each.box});
  }
  BoxSampler sampler(setup, std::move(false_alarms));

  const int scores = setup.class_count + 1;
  const int outputs = Rescorer::CountOutputs(setup.class_count);
  std::vector<PooledVector> vectors(count);
  Plane targets(outputs, count);
  std::vector<float> delta_penalties(count);
  for (int i = 0; i < count; ++i) {
    RETURN_IF_ERROR(setup.check_cancelled());
    const auto [scene, picked] = sampler.Draw(i, random);
    const AugmentedScene seen(*scene, setup.invariances, /*progress=*/1, random);
    const Box box = seen.Map(picked);
    Picture crop = CropBox(backbone, seen, box);
    if (scene->is_synthetic) crop = AsIfByCamera(crop, random);
    ASSIGN_OR_RETURN(vectors[i], DescribeCrop(backbone, crop, is_from_cutouts));
    const auto [overlap, label, delta] = MatchObject(*scene, seen, box);
    const float fit =
        std::clamp((overlap - kBackgroundIoU) / (kObjectIoU - kBackgroundIoU), 0.0F, 1.0F);
    targets.Row(i)[label] = fit;
    targets.Row(i)[setup.class_count] = 1 - fit;
    const bool is_near = overlap >= kMinIoUToCorrect;
    if (is_near) std::ranges::copy(delta, targets.Row(i) + scores);
    delta_penalties[i] = is_near ? kPenalty : kIgnored;
  }
  return KernelRidge::Fit(vectors, kDecay, [&](const Plane& gram) {
    Plane coefficients(outputs, count);
    Solve(gram, std::vector(count, kPenalty), targets, 0, scores, coefficients);
    Solve(gram, delta_penalties, targets, scores, outputs, coefficients);
    return coefficients;
  });
}

}  // namespace bocage::rcnn
