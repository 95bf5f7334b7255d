#include "core/learners/rcnn/proposer_trainer.h"

#include <algorithm>
#include <utility>

#include "core/convnet/trainer.h"

namespace bocage::rcnn {
namespace {

constexpr int kCrops = 12;
constexpr int kCropSide = 64;
constexpr int kCropCells = kCropSide / Proposer::kStride;

// Draws a crop, most often around an object at a size that suits a level. Returns its objects.
std::vector<Box> DrawCrop(const TrainingSetup& setup, const ObjectSampler& sampler, double progress,
                          Random& random, int map, convnet::Tensor& batch) {
  ObjectSampler::Pick pick = sampler.Draw(random);
  if (random.Chance(0.3)) {
    pick.scene = setup.scenes[random.Below(setup.scenes.size())];
    const Pyramid& plane = pick.scene->planes[0];
    const SizeRange& sizes = pick.scene->sizes;
    const auto size = static_cast<float>(
        random.LogUniform(portable::Log(sizes.smallest), portable::Log(sizes.largest)));
    pick.box = {static_cast<float>(random.Uniform(0, plane.width())),
                static_cast<float>(random.Uniform(0, plane.height())), size, size};
  }
  const AugmentedScene scene(*pick.scene, setup.invariances, progress, random);
  const Box centre = scene.Map(pick.box);
  const double step =
      SizeOf(centre) / Proposer::kLevelSizes.smallest / random.LogUniform(-0.2, 0.65);
  const double stretch = random.LogUniform(-0.08, 0.08);
  Affine window = {step * stretch, 0, 0, step / stretch};
  window.x = centre.x - window.a * kCropSide * random.Uniform(0.25, 0.75);
  window.y = centre.y - window.d * kCropSide * random.Uniform(0.25, 0.75);
  scene.Draw(window, map, batch);

  std::vector<Box> objects;
  constexpr Box kCrop = Box::Between(0, 0, kCropSide, kCropSide);
  for (const Detection& object : pick.scene->objects) {
    const Box box = scene.Map(object.box);
    const Box seen = {static_cast<float>((box.x - window.x) / window.a),
                      static_cast<float>((box.y - window.y) / window.d),
                      static_cast<float>(box.width / window.a),
                      static_cast<float>(box.height / window.d)};
    if (IntersectionArea(seen, kCrop) > 0) objects.push_back(seen);
  }
  return objects;
}

// The objectness that a cell should have for an object: 1 at its centre if its size suits a level.
float TargetFor(const Box& anchor, const Box& object) {
  const auto offset = [](float distance, float side) {
    return distance / std::max(0.3F * side, 1.2F * Proposer::kStride);
  };
  const float across = offset(anchor.x - object.x, object.width);
  const float down = offset(anchor.y - object.y, object.height);
  const float nearness = 1 - across * across - down * down;
  if (nearness <= 0) return 0;
  const float misfit = std::max(Proposer::kLevelSizes.smallest / SizeOf(object),
                                SizeOf(object) / Proposer::kLevelSizes.largest);
  return nearness * std::clamp((1.6F - misfit) / 0.5F, 0.0F, 1.0F);
}

// Of the cross entropy of objectness, and the loss of each box as far as its cell is near.
void SetCropGradient(std::span<const Box> objects, const convnet::Tensor& outputs, int map,
                     convnet::Tensor& gradient) {
  constexpr float kBoxWeight = 0.2F;
  for (int y = 0; y < kCropCells; ++y) {
    for (int x = 0; x < kCropCells; ++x) {
      const Box anchor = Proposer::AnchorAt(x, y);
      float target = 0;
      const Box* nearest = nullptr;
      for (const Box& object : objects) {
        if (const float own = TargetFor(anchor, object); own > target) {
          target = own;
          nearest = &object;
        }
      }
      const float* cell = outputs.At(map, y, x);
      float* to = gradient.At(map, y, x);
      *to = Proposer::Objectness(cell) - target;
      if (nearest != nullptr)
        AddDeltaGradient(cell + 1, EncodeDelta(anchor, *nearest), kBoxWeight * target, to + 1);
    }
  }
}

}  // namespace

StatusOr<Proposer> TrainProposer(const TrainingSetup& setup, Random random) {
  const ObjectSampler sampler(setup.scenes, setup.class_count);
  convnet::Trainer trainer(Proposer::Architecture(), setup.steps, random);
  convnet::Tensor batch;
  convnet::Tensor gradient;
  batch.Reshape({kCrops, kCropSide, kCropSide, convnet::kInputChannels});
  std::array<std::vector<Box>, kCrops> objects;
  for (int step = 0; step < setup.steps; ++step) {
    RETURN_IF_ERROR(setup.check_cancelled());
    const double progress = static_cast<double>(step) / setup.steps;
    for (int i = 0; i < kCrops; ++i)
      objects[i] = DrawCrop(setup, sampler, progress, random, i, batch);
    const convnet::Tensor& outputs = trainer.Forward(batch);
    gradient.Reshape(outputs.shape());
    gradient.Clear();
    for (int i = 0; i < kCrops; ++i) SetCropGradient(objects[i], outputs, i, gradient);
    trainer.Backward(batch, gradient);
  }
  return Proposer{std::move(trainer).Finish()};
}

}  // namespace bocage::rcnn
