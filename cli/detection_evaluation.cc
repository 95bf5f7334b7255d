#include "cli/detection_evaluation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "cli/text.h"

namespace bocage::cli {
namespace {

// Of a LabelledBox or a Region.
Box PlaceOf(const auto& box) {
  const auto [x, y] = std::pair<float, float>(box.x(), box.y());
  const auto [width, height] = std::pair<float, float>(box.width(), box.height());
  return Box::Between(x, y, x + width, y + height);
}

Json CountsAsJson(const DetectionMetrics::Score& score) {
  const int found = score.right + score.false_alarms;
  return {{"objects", score.objects},
          {"found", found},
          {"misses", score.objects - score.right},
          {"false_alarms", score.false_alarms},
          {"precision", found > 0 ? Json(Rounded(score.precision())) : Json()},
          {"recall", score.objects > 0 ? Json(Rounded(score.recall())) : Json()},
          {"count_error", Rounded(score.count_error)}};
}

}  // namespace

DetectionEvaluation::DetectionEvaluation(const v1::Model& model, float min_confidence)
    : model_(model.name()),
      model_classes_(model.labels_size()),
      min_confidence_(min_confidence),
      metrics_(min_confidence) {
  for (const std::string& label : model.labels()) NumberOf(label);
}

int DetectionEvaluation::NumberOf(const std::string& label) {
  const auto [entry, is_new] = numbers_.emplace(label, labels_.size());
  if (is_new) labels_.push_back(label);
  return entry->second;
}

void DetectionEvaluation::Add(const ImageFile& file, const v1::Detections& answer, bool is_stored) {
  Scene scene{&file, answer.width(), answer.height()};
  const v1::Annotation annotation = file.annotation.value_or(v1::Annotation());
  for (const v1::LabelledBox& box : annotation.boxes())
    scene.truths.push_back({NumberOf(box.label()), PlaceOf(box)});
  for (const v1::LabelledBox& box : annotation.crowds())
    scene.truths.push_back({NumberOf(box.label()), PlaceOf(box), /*is_crowd=*/true});
  for (const v1::DetectedObject& object : answer.objects())
    scene.found.push_back({NumberOf(object.label()), object.confidence(), PlaceOf(object.box())});
  scene.mistakes = metrics_.AddScene(scene.truths, scene.found);
  stored_ += int{is_stored};
  if (scene.mistakes.misses.empty() && scene.mistakes.false_alarms.empty()) return;
  std::erase_if(scene.found, [&](const auto& found) { return found.confidence < min_confidence_; });
  scene.found.shrink_to_fit();
  mistaken_.push_back(std::move(scene));
}

std::vector<std::string> DetectionEvaluation::MissingLabels() const {
  return {labels_.begin() + model_classes_, labels_.end()};
}

Table DetectionEvaluation::ClassTable() const {
  Table table{.columns = {{"class"},
                          {"objects", true},
                          {"found", true},
                          {"precision", true},
                          {"recall", true},
                          {"count error", true},
                          {"AP 0.5", true},
                          {"AP 0.5:0.95", true}}};
  for (const auto& [label, score] : metrics_.Classes()) {
    const int found = score.right + score.false_alarms;
    if (found + score.objects == 0) continue;
    const auto of_objects = [&](const std::string& figure) {
      return score.objects > 0 ? figure : "-";
    };
    table.rows.push_back(
        {labels_[label], std::to_string(score.objects), std::to_string(found),
         found > 0 ? Percent(score.precision()) : "-", of_objects(Percent(score.recall())),
         fmt::format("{:.2f}", score.count_error), of_objects(fmt::format("{:.3f}", score.ap50)),
         of_objects(fmt::format("{:.3f}", score.ap))});
  }
  return table;
}

std::vector<std::string> DetectionEvaluation::Summary() const {
  const DetectionMetrics::Score total = metrics_.Total();
  const std::string scenes = Count(scene_count(), "scene");
  std::vector<std::string> sentences = {
      total.objects == 0
          ? fmt::format("There is no object to find in {}.", scenes)
          : fmt::format("mAP {:.3f} at IoU 0.5, and {:.3f} at 0.5 to 0.95, on {} in {}.",
                        total.ap50, total.ap, Count(total.objects, "object"), scenes),
      fmt::format(
          "At confidence {}: {} right, {} and {}. A scene's count is off by {:.2f} on average.",
          min_confidence_, total.right, Count(total.objects - total.right, "miss", "misses"),
          Count(total.false_alarms, "false alarm"), total.count_error)};
  if (const std::vector<std::string> missing = MissingLabels(); !missing.empty())
    sentences.push_back(
        fmt::format("The model lacks the classes '{}'.", fmt::join(missing, "', '")));
  if (stored_ > 0) {
    sentences.push_back(
        fmt::format("The collection has {} of these with boxes. If the model was trained on them, "
                    "the figures are too good.",
                    stored_));
  }
  return sentences;
}

Json DetectionEvaluation::AsJson() const {
  const auto figure = [](const DetectionMetrics::Score& score, double value) {
    return score.objects > 0 ? Json(Rounded(value)) : Json();
  };
  Json classes = Json::array();
  for (const auto& [label, score] : metrics_.Classes()) {
    classes.push_back({{"label", labels_[label]},
                       {"ap50", figure(score, score.ap50)},
                       {"ap", figure(score, score.ap)}});
    classes.back().update(CountsAsJson(score));
  }
  Json mistakes = Json::array();
  for (const Scene& scene : mistaken_) {
    mistakes.push_back({{"image", scene.file->Name()},
                        {"misses", scene.mistakes.misses.size()},
                        {"false_alarms", scene.mistakes.false_alarms.size()}});
  }
  const DetectionMetrics::Score total = metrics_.Total();
  Json object = {{"model", model_},
                 {"scenes", scene_count()},
                 {"map50", figure(total, total.ap50)},
                 {"map", figure(total, total.ap)},
                 {"min_confidence", Rounded(min_confidence_)}};
  object.update(CountsAsJson(total));
  object.update({{"classes", classes},
                 {"mistakes", mistakes},
                 {"missing_labels", MissingLabels()},
                 {"stored", stored_}});
  return object;
}

}  // namespace bocage::cli
