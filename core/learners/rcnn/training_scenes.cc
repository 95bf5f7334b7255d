#include "core/learners/rcnn/training_scenes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/image/resize.h"
#include "core/learners/rcnn/object_sizes.h"

namespace bocage::rcnn {
namespace {

constexpr int kSyntheticSide = 192;
constexpr SizeRange kSyntheticSizes = {30, 110};
// Cutouts are also pasted on this many annotated scenes, with their objects painted out.
constexpr size_t kMaxScenesAsBackgrounds = 60;
constexpr int kBackgroundSide = 384;

// Copies a box of `from` to `to`, or with no `from` paints it grey.
void PaintBox(const Box& box, const Picture* from, Picture& to) {
  const Box inside = ClipTo(box, to.width, to.height);
  const auto left = std::lround(inside.left()) * to.channels;
  const auto length = std::lround(inside.right()) * to.channels - left;
  for (auto y = static_cast<int>(std::lround(inside.top())); y < std::lround(inside.bottom());
       ++y) {
    if (from == nullptr) {
      std::fill_n(to.Row(y) + left, length, 128);
    } else {
      std::copy_n(from->Row(y) + left, length, to.Row(y) + left);
    }
  }
}

// Objects in a crowd have no boxes, and must not be learned as background, so it is painted out.
TrainingScene SceneOf(const SceneExample& example, const Picture& picture, const SizeRange& sizes,
                      bool colour) {
  const float across = static_cast<float>(picture.width) / static_cast<float>(example.width);
  const float down = static_cast<float>(picture.height) / static_cast<float>(example.height);
  TrainingScene scene = {.sizes = sizes * across,
                         .is_held_out = example.picture.fold == kHeldOutFold};
  scene.sizes.smallest = std::max(scene.sizes.smallest, ObjectSizes::kMinPixels);
  Picture shown = picture;
  for (const auto& [label, original, is_crowd] : example.objects) {
    const Box box = {original.x * across, original.y * down,
                     std::max(1.0F, original.width * across),
                     std::max(1.0F, original.height * down)};
    if (is_crowd) {
      PaintBox(box, nullptr, shown);
    } else {
      scene.objects.push_back({label, 1, box});
    }
  }
  for (const Detection& object : scene.objects) PaintBox(object.box, &picture, shown);
  scene.planes = detector::PlanesOf(shown, colour);
  return scene;
}

Planes BackgroundOf(const SceneExample& example, const Picture& picture, bool colour) {
  Picture empty = ResizeToFit(picture, kBackgroundSide);
  const float scale = static_cast<float>(kBackgroundSide) /
                      static_cast<float>(std::max(example.width, example.height));
  for (const auto& [label, box, is_crowd] : example.objects) {
    PaintBox({box.x * scale, box.y * scale, box.width * scale, box.height * scale}, nullptr, empty);
  }
  return detector::PlanesOf(empty, colour);
}

TrainingScene Synthesize(const detector::SceneSynthesizer& synthesizer, const Dataset& data,
                         int number, int zoom = 1) {
  // Real objects also lie on their sides.
  constexpr double kTumbled = 0.3;
  Random random(data.options.seed, Purpose::kSceneSynthesis, {static_cast<uint64_t>(number)});
  const detector::SceneSpec spec = {.side = zoom * kSyntheticSide,
                                    .objects = number % 4 == 3 ? 0 : 4,
                                    .smallest = zoom * 44.0,
                                    .largest = zoom * 96.0,
                                    .fold = number % kFolds,
                                    .tumbled = data.options.ignore_rotation ? 1 : kTumbled,
                                    .grey = 0.08};
  const detector::SyntheticScene made = synthesizer.Compose(spec, random);
  TrainingScene scene = {.planes = detector::PlanesOf(made.picture, UsesColour(data)),
                         .sizes = kSyntheticSizes * static_cast<float>(zoom),
                         .is_synthetic = true,
                         .is_held_out = spec.fold == kHeldOutFold && data.scenes.empty()};
  for (const detector::SyntheticScene::Instance& instance : made.instances) {
    const Box box = ClipTo(instance.box(), spec.side, spec.side);
    if (box.area() >= 1) scene.objects.push_back({instance.label, 1, box});
  }
  return scene;
}

detector::SceneSynthesizer SynthesizerOf(const detector::Cutouts& cutouts, const Dataset& data,
                                         int class_count) {
  return {cutouts, class_count, {.mirror = data.options.ignore_mirroring}, UsesColour(data)};
}

// With cutouts, backgrounds are what those are pasted on. Without, they are scenes of nothing.
size_t EmptySceneCount(const Dataset& data) {
  return data.examples.empty() ? data.backgrounds.size() : 0;
}

}  // namespace

TrainingScenes::TrainingScenes(const Dataset& data, int synthetic_count)
    : scenes_(data.scenes.size() + EmptySceneCount(data) + synthetic_count),
      // One at a time, as a scene may be large.
      fetching_scenes_(static_cast<int>(data.scenes.size()), /*chunk_size=*/1),
      segmenting_(static_cast<int>(data.examples.size()), /*chunk_size=*/32),
      fetching_backgrounds_(static_cast<int>(data.backgrounds.size()), /*chunk_size=*/32),
      synthesizing_(synthetic_count, /*chunk_size=*/100) {
  if (data.examples.empty()) return;
  cutouts_.objects.resize(data.examples.size());
  cutouts_.backgrounds.resize(data.backgrounds.size() +
                              std::min(data.scenes.size(), kMaxScenesAsBackgrounds));
}

Status TrainingScenes::Prepare(const TaskContext& task, const Dataset& data, int class_count) {
  const bool colour = UsesColour(data);
  const ObjectSizes sizes = ObjectSizes::Of(data);
  RETURN_IF_ERROR(fetching_scenes_.Join([&](int i, int /*count*/) {
    const SceneExample& example = data.scenes[i];
    return task.ForEachPicture({&example.picture, 1}, [&](int, const Picture& picture, bool) {
      scenes_[i] =
          SceneOf(example, picture, sizes.In(std::max(example.width, example.height)), colour);
      if (const size_t slot = data.backgrounds.size() + i; slot < cutouts_.backgrounds.size())
        cutouts_.backgrounds[slot] = BackgroundOf(example, picture, colour);
    });
  }));
  const auto segment = [&](int i, const Picture& picture, bool /*is_new*/) {
    const Example& example = data.examples[i];
    cutouts_.objects[i] = {detector::Cutout::Of(picture, colour), example.label, example.fold};
  };
  RETURN_IF_ERROR(task.ForEachPicture(segmenting_, data.examples, segment));
  const auto keep = [&](int i, const Picture& picture, bool /*is_new*/) {
    Planes planes = detector::PlanesOf(picture, colour);
    if (data.examples.empty()) {
      scenes_[data.scenes.size() + i] = {
          .planes = std::move(planes), .sizes = sizes.In(std::max(picture.width, picture.height))};
    } else {
      cutouts_.backgrounds[i] = std::move(planes);
    }
  };
  RETURN_IF_ERROR(task.ForEachPicture(fetching_backgrounds_, data.backgrounds, keep));
  return synthesizing_.Join([&](int first, int count) {
    const detector::SceneSynthesizer synthesizer = SynthesizerOf(cutouts_, data, class_count);
    for (int i = first; i < first + count; ++i) {
      scenes_[data.scenes.size() + i] = Synthesize(synthesizer, data, i);
    }
    return task.CheckCancelled();
  });
}

std::vector<TrainingScene> TrainingScenes::SynthesizeLarge(const Dataset& data, int class_count,
                                                           int count) const {
  if (data.examples.empty()) return {};
  const detector::SceneSynthesizer synthesizer = SynthesizerOf(cutouts_, data, class_count);
  std::vector<TrainingScene> large(count);
  for (int i = 0; i < count; ++i) large[i] = Synthesize(synthesizer, data, i, /*zoom=*/2);
  return large;
}

}  // namespace bocage::rcnn
