#include "core/learners/rcnn/scene_choice.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/learners/rcnn/training_scenes.h"

namespace bocage::rcnn {
namespace {

// A worker holds the scenes in memory, at four bytes a pixel.
constexpr int64_t kMaxScenePixels = 250'000'000;
constexpr size_t kMaxBoxes = 200'000;
constexpr int kMaxHeldOutScenes = 200;
constexpr int kScenesPerHeldOut = 7;

void CountObjects(const SceneExample& scene, std::vector<int>& counts) {
  for (const SceneExample::Object& object : scene.objects)
    counts[object.label] += int{!object.is_crowd};
}

// The scenes of each group, by its number.
using SceneGroups = std::map<int, std::vector<SceneExample*>>;

// A scene whose group is not among `groups` goes alone. Returns whether any was held out.
bool HoldOutWhole(std::span<SceneExample> scenes, const SceneGroups& groups, int class_count) {
  std::vector<int> totals(class_count);
  for (const SceneExample& scene : scenes) CountObjects(scene, totals);
  std::vector<int> held(class_count);
  int held_scenes = 0;
  for (int seen = 0; SceneExample & scene : scenes) {
    const int wanted = std::min(kMaxHeldOutScenes, ++seen / kScenesPerHeldOut);
    if (held_scenes >= wanted || scene.picture.fold == kHeldOutFold) continue;
    const auto group = groups.find(scene.picture.group);
    const std::vector<SceneExample*> members =
        group == groups.end() ? std::vector{&scene} : group->second;
    std::vector<int> with = held;
    for (const SceneExample* member : members) CountObjects(*member, with);
    const auto is_little = [](int part, int total) { return part == 0 || 2 * part < total; };
    if (!std::ranges::equal(with, totals, is_little)) continue;
    for (SceneExample* member : members) member->picture.fold = kHeldOutFold;
    held = std::move(with);
    held_scenes += static_cast<int>(members.size());
  }
  return held_scenes > 0;
}

}  // namespace

std::vector<SceneExample> ChooseScenes(const Dataset& data) {
  std::vector<SceneExample> chosen;
  std::vector<bool> is_chosen(data.scenes.size());
  std::vector<int> counts(data.object_names.size());
  int64_t pixels = 0;
  size_t boxes = 0;
  for (const int enough : {1, 10, 100, 0}) {
    const auto is_rare = [&](const SceneExample::Object& object) {
      return !object.is_crowd && counts[object.label] < enough;
    };
    // The order of digests is a random one.
    for (size_t i = 0; i < data.scenes.size() && pixels < kMaxScenePixels && boxes < kMaxBoxes;
         ++i) {
      const SceneExample& scene = data.scenes[i];
      if (is_chosen[i] || (enough > 0 && std::ranges::none_of(scene.objects, is_rare))) continue;
      is_chosen[i] = true;
      CountObjects(scene, counts);
      const auto [shorter, longer] = std::minmax(scene.width, scene.height);
      pixels += int64_t{scene.side} * scene.side * shorter / longer;
      boxes += scene.objects.size();
    }
  }
  for (size_t i = 0; i < data.scenes.size(); ++i) {
    if (is_chosen[i]) chosen.push_back(data.scenes[i]);
  }
  return chosen;
}

void HoldOut(std::span<SceneExample> scenes, int class_count) {
  SceneGroups groups;
  for (SceneExample& scene : scenes) {
    scene.picture.fold = kNeverHeldOut;
    if (scene.picture.group != kNoGroup) groups[scene.picture.group].push_back(&scene);
  }
  // Such as all that a fixed camera saw. Training cannot spare so many.
  std::erase_if(groups, [&](const auto& group) { return 3 * group.second.size() > scenes.size(); });
  // The confidence must be fitted on some scenes.
  if (!HoldOutWhole(scenes, groups, class_count)) HoldOutWhole(scenes, {}, class_count);
}

}  // namespace bocage::rcnn
