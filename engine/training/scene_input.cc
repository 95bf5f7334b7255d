#include "engine/training/scene_input.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "engine/annotation.h"

namespace bocage::engine {
namespace {

void SortAndDeduplicate(google::protobuf::RepeatedPtrField<storage::v1::LabelledBox>& boxes) {
  const auto key = [](const storage::v1::LabelledBox& box) {
    return std::tuple(std::string_view(box.label()), box.x(), box.y(), box.width(), box.height());
  };
  std::vector<storage::v1::LabelledBox> sorted(boxes.begin(), boxes.end());
  std::ranges::sort(sorted, {}, key);
  boxes.Assign(sorted.begin(), std::ranges::unique(sorted, {}, key).begin());
}

}  // namespace

void SceneCollector::Take(std::string_view id, const store::ImageRecord& record) {
  if (!record.has_annotation()) return;
  has_boxes_ = has_boxes_ || record.annotation().boxes_size() > 0;
  has_colour_ = has_colour_ || record.colour();
  storage::v1::SceneExample& scene = scenes_[store::SceneDigest(record)];
  if (scene.picture().empty()) {
    scene.set_picture(store::SceneDigest(record));
    scene.set_image_id(std::string(id));
    scene.set_width(record.width());
    scene.set_height(record.height());
    scene.set_side(store::SceneSide(record));
    scene.set_example_picture(record.picture_digest());
  }
  if (scene.width() != record.width() || scene.height() != record.height()) return;
  scene.mutable_annotation()->MergeFrom(record.annotation());
  SortAndDeduplicate(*scene.mutable_annotation()->mutable_boxes());
  SortAndDeduplicate(*scene.mutable_annotation()->mutable_crowds());
}

void SceneCollector::AddTo(store::RunInput& input) const {
  for (const auto& [digest, scene] : scenes_) *input.add_scenes() = scene;
  storage::v1::TrainingSet& set = *input.mutable_set();
  // A scene's objects are examples, and the rest of it is background.
  set.set_colour(set.colour() || has_colour_);
  set.set_background_colour(set.background_colour() || has_colour_);
  set.set_first_trees(input.options().trees());
  set.set_network_detector(true);
}

void SetScenes(const store::RunInput& input, Dataset& data) {
  std::set<std::string> box_labels;
  for (const auto& scene : input.scenes()) {
    for (const auto& box : scene.annotation().boxes()) box_labels.insert(box.label());
  }
  data.object_names = data.class_names;
  for (const std::string& name : data.class_names) box_labels.erase(name);
  data.object_names.insert(data.object_names.end(), box_labels.begin(), box_labels.end());
  std::map<std::string_view, int> numbers;
  for (const std::string& name : data.object_names) numbers.emplace(name, numbers.size());

  for (const auto& record : input.scenes()) {
    SceneExample& scene = data.scenes.emplace_back(
        SceneExample{.width = record.width(), .height = record.height(), .side = record.side()});
    record.picture().copy(scene.picture.digest.data(), scene.picture.digest.size());
    record.example_picture().copy(scene.example_digest.data(), scene.example_digest.size());
    if (record.group() > 0) scene.picture.group = record.group();
    for (const auto& box : record.annotation().boxes()) {
      scene.objects.push_back({numbers.at(box.label()), BoxOf(box)});
    }
    for (const auto& crowd : record.annotation().crowds()) {
      scene.objects.push_back({.box = BoxOf(crowd), .is_crowd = true});
    }
  }
}

}  // namespace bocage::engine
