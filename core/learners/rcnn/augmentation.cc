#include "core/learners/rcnn/augmentation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bocage::rcnn {
namespace {

constexpr double kEveryPoseUntil = 0.75;

Affine RandomPose(const anchored::Invariances& invariances, bool is_early, Random& random) {
  const bool is_free = is_early && random.Chance(0.7);
  const bool turns = is_free || invariances.rotation;
  const bool mirrors = (is_free || invariances.mirror) && random.Chance(0.5);
  double angle = random.Chance(0.5) ? random.Uniform(-1, 1) * (turns ? 0.5 : 0.12) : 0;
  if (turns) angle += random.Between(-1, 2) * std::numbers::pi / 2;
  return Affine::Rotation(angle, mirrors ? -1 : 1);
}

// Real scenes bring their own variety of light. Cutouts come from one studio, and need more.
Lighting RandomLighting(bool is_synthetic, Random& random) {
  const double strength = is_synthetic ? 1 : 0.4;
  const auto factor = [&](double low, double high) {
    return static_cast<float>(random.LogUniform(strength * low, strength * high));
  };
  const auto shift = [&](double most) {
    return static_cast<float>(strength * random.Uniform(-most, most));
  };
  Lighting lighting = {.offset = shift(0.1), .saturation = factor(-0.6, 0.5), .curve = shift(0.8)};
  const float exposure = factor(-0.6, 0.5);
  for (float& gain : lighting.gains) gain = exposure * factor(-0.15, 0.15);
  return lighting;
}

}  // namespace

ObjectSampler::ObjectSampler(std::span<const TrainingScene* const> scenes, int class_count) {
  // Pasted objects are many, so they are counted apart, lest they crowd out the real ones.
  const auto group = [](const TrainingScene* scene, int label) {
    return 2 * label + int{scene->is_synthetic};
  };
  std::vector<double> counts(2 * static_cast<size_t>(class_count));
  for (const TrainingScene* scene : scenes) {
    for (const Detection& object : scene->objects) ++counts[group(scene, object.label)];
  }
  double total = 0;
  for (const TrainingScene* scene : scenes) {
    for (const Detection& object : scene->objects) {
      picks_.push_back({scene, object.box});
      running_weights_.push_back(total += 1 / std::sqrt(counts[group(scene, object.label)]));
    }
  }
}

const ObjectSampler::Pick& ObjectSampler::Draw(Random& random) const {
  const double drawn = random.Uniform(0, running_weights_.back());
  return picks_[std::ranges::lower_bound(running_weights_, drawn) - running_weights_.begin()];
}

AugmentedScene::AugmentedScene(const TrainingScene& scene, const anchored::Invariances& invariances,
                               double progress, Random& random)
    : planes_(scene.planes),
      // Synthetic scenes have their poses already.
      pose_(scene.is_synthetic ? Affine()
                               : RandomPose(invariances, progress < kEveryPoseUntil, random)),
      lighting_(RandomLighting(scene.is_synthetic, random)) {}

Box AugmentedScene::Map(const Box& box) const {
  // The bounds of the box's inscribed ellipse, which are nearer an object's than the box's own.
  const auto extent = [&](double across, double down) {
    return static_cast<float>(
        std::sqrt(across * across * box.width * box.width + down * down * box.height * box.height));
  };
  return {static_cast<float>(pose_.a * box.x + pose_.b * box.y),
          static_cast<float>(pose_.c * box.x + pose_.d * box.y), extent(pose_.a, pose_.b),
          extent(pose_.c, pose_.d)};
}

Affine AugmentedScene::ToScene(const Affine& window) const {
  const Affine back = pose_.Inverse();
  return {back.a * window.a,
          back.b * window.d,
          back.c * window.a,
          back.d * window.d,
          back.a * window.x + back.b * window.y,
          back.c * window.x + back.d * window.y};
}

void AugmentedScene::Draw(const Affine& window, int map, convnet::Tensor& batch) const {
  DrawPatch(planes_, ToScene(window), lighting_, map, batch);
}

Picture AugmentedScene::Crop(const Affine& window, int width, int height) const {
  return DrawCrop(planes_, ToScene(window), lighting_, width, height);
}

BoxTarget MatchObject(const TrainingScene& scene, const AugmentedScene& seen, const Box& box) {
  BoxTarget target;
  for (const Detection& object : scene.objects) {
    const Box place = seen.Map(object.box);
    const float overlap = IoU(place, box);
    if (overlap > target.overlap) target = {overlap, object.label, EncodeDelta(box, place)};
  }
  return target;
}

Box Jitter(Box box, double amount, Random& random) {
  const double zoom = random.LogUniform(-amount, amount);
  box.x += box.width * static_cast<float>(random.Uniform(-amount, amount));
  box.y += box.height * static_cast<float>(random.Uniform(-amount, amount));
  box.width *= static_cast<float>(zoom * random.LogUniform(-amount, amount));
  box.height *= static_cast<float>(zoom * random.LogUniform(-amount, amount));
  return box;
}

}  // namespace bocage::rcnn
