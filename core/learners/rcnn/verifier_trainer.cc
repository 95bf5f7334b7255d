#include "core/learners/rcnn/verifier_trainer.h"

#include <algorithm>
#include <utility>

#include "core/convnet/trainer.h"

namespace bocage::rcnn {
namespace {

constexpr int kWindows = 32;
constexpr int kNegativeWindows = 10;
// The target of objectness rises from 0 to 1 between these overlaps with an object.
constexpr float kNegativeIoU = 0.35F;
constexpr float kPositiveIoU = 0.6F;

struct Negative {
  ObjectSampler::Pick pick;
  float objectness;  // When it was last seen.
};

// Draws a window on the box, moved by up to `jitter` of its size.
BoxTarget DrawWindow(const ObjectSampler::Pick& pick, double jitter, const TrainingSetup& setup,
                     double progress, Random& random, int map, convnet::Tensor& batch) {
  const AugmentedScene scene(*pick.scene, setup.invariances, progress, random);
  const Box proposal = Jitter(scene.Map(pick.box), jitter, random);
  scene.Draw(Verifier::WindowOn(proposal), map, batch);
  return MatchObject(*pick.scene, scene, proposal);
}

void SetWindowGradient(const BoxTarget& target, int class_count, const float* outputs,
                       float* gradient) {
  constexpr float kBoxWeight = 0.15F;
  constexpr float kLabelSmoothing = 0.02F;
  const float objectness =
      std::clamp((target.overlap - kNegativeIoU) / (kPositiveIoU - kNegativeIoU), 0.0F, 1.0F);
  gradient[Verifier::kObjectness] = Sigmoid(outputs[Verifier::kObjectness]) - objectness;
  if (objectness == 0) return;
  AddDeltaGradient(outputs + Verifier::kDelta, target.delta, kBoxWeight,
                   gradient + Verifier::kDelta);
  const std::vector<float> shares =
      Softmax({outputs + Verifier::kClasses, static_cast<size_t>(class_count)});
  for (int label = 0; label < class_count; ++label) {
    const float wanted = (label == target.label ? 1 - kLabelSmoothing : 0) +
                         kLabelSmoothing / static_cast<float>(class_count);
    gradient[Verifier::kClasses + label] = objectness * (shares[label] - wanted);
  }
}

}  // namespace

std::vector<Detection> MineHardNegatives(const Proposer& proposer, const TrainingScene& scene) {
  std::vector<Detection> proposals = proposer.Propose(scene.planes, scene.sizes);
  std::erase_if(proposals, [&](const Detection& proposal) {
    return std::ranges::any_of(scene.objects, [&](const Detection& object) {
      return IoU(object.box, proposal.box) >= 0.5F;
    });
  });
  proposals.resize(std::min(proposals.size(), 20 + scene.objects.size()));
  return proposals;
}

StatusOr<Verifier> TrainVerifier(const TrainingSetup& setup,
                                 std::span<const std::vector<Detection>> negatives, Random random) {
  const ObjectSampler sampler(setup.scenes, setup.class_count);
  std::vector<Negative> pool;
  for (size_t i = 0; i < negatives.size(); ++i) {
    const TrainingScene* scene = setup.scenes[i];
    for (const Detection& each : negatives[i]) pool.push_back({{scene, each.box}, each.confidence});
    // A proposer that is never wrong on its own scenes would otherwise leave none.
    const float size = scene->sizes.smallest;
    const Box anywhere = {static_cast<float>(random.Uniform(0, scene->planes[0].width())),
                          static_cast<float>(random.Uniform(0, scene->planes[0].height())), size,
                          size};
    pool.push_back({{scene, anywhere}, 0});
  }
  convnet::Trainer trainer(Verifier::Architecture(setup.class_count), setup.steps, random);
  convnet::Tensor batch;
  convnet::Tensor gradient;
  batch.Reshape({kWindows, Verifier::kSide, Verifier::kSide, convnet::kInputChannels});
  std::array<BoxTarget, kWindows> targets;
  std::array<Negative*, kNegativeWindows> shown{};
  for (int step = 0; step < setup.steps; ++step) {
    RETURN_IF_ERROR(setup.check_cancelled());
    const double progress = static_cast<double>(step) / setup.steps;
    for (int i = 0; i < kNegativeWindows; ++i) {
      // The hardest of a few.
      shown[i] = &pool[random.Below(pool.size())];
      for (int rivals = i % 5; rivals > 0; --rivals) {
        Negative& rival = pool[random.Below(pool.size())];
        if (rival.objectness > shown[i]->objectness) shown[i] = &rival;
      }
      targets[i] = DrawWindow(shown[i]->pick, 0.08, setup, progress, random, i, batch);
    }
    for (int i = kNegativeWindows; i < kWindows; ++i) {
      const double jitter = i % 6 == 0 ? 0.35 : 0.11;
      targets[i] = DrawWindow(sampler.Draw(random), jitter, setup, progress, random, i, batch);
    }
    const convnet::Tensor& outputs = trainer.Forward(batch);
    gradient.Reshape(outputs.shape());
    gradient.Clear();
    for (int i = 0; i < kWindows; ++i) {
      SetWindowGradient(targets[i], setup.class_count, outputs.At(i), gradient.At(i));
      if (i < kNegativeWindows) shown[i]->objectness = gradient.At(i)[Verifier::kObjectness];
    }
    trainer.Backward(batch, gradient);
  }
  return Verifier{std::move(trainer).Finish()};
}

}  // namespace bocage::rcnn
