#include "engine/training/estimate.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "core/learning/calibration.h"
#include "core/learning/metrics.h"
#include "core/learning/mislabelled.h"
#include "core/learning/sampling.h"

namespace bocage::engine {
namespace {

using storage::v1::Estimate;

// The examples that have each picture.
using ExamplesByPicture = std::map<std::string_view, std::vector<int>>;

constexpr int kMaxListed = 100;
constexpr size_t kMaxIdsOfConfusion = 50;
// With two, a class is judged by one scene from one other. With one, it is judged on what it has
// seen.
constexpr size_t kMinGroups = 3;

// Expects the classes' scores to be there already.
void CountGroups(const store::RunInput& input, Estimate& estimate) {
  std::set<int> all;
  std::map<std::string_view, std::map<int, int>> by_label;  // The images in each group.
  for (int i = 0; i < input.examples_size(); ++i) {
    const storage::v1::Example& example = input.examples(i);
    const int group = example.group() > 0 ? example.group() : -i;
    all.insert(group);
    ++by_label[input.labels(example.label())][group];
  }
  estimate.set_group_count(static_cast<int>(all.size()));
  for (Estimate::ClassScore& score : *estimate.mutable_classes())
    score.set_group_count(static_cast<int>(by_label[score.label()].size()));
  for (const auto& [label, groups] : by_label) {
    int total = 0;
    int largest = 0;
    for (const auto& [group, images] : groups) {
      total += images;
      largest = std::max(largest, images);
    }
    if (groups.size() < kMinGroups || Dominates(largest, total))
      estimate.add_labels_with_few_groups(std::string(label));
  }
}

Estimate MakeEstimate(const store::RunInput& input, const TrainingReport& report,
                      const ExamplesByPicture& by_picture) {
  std::vector<int> labels;
  labels.reserve(report.held_out.size());
  for (const int example : report.held_out) labels.push_back(input.examples(example).label());
  const std::vector<bool> mislabelled = FindMislabelled(labels, report.held_out_confidences);
  ClassificationMetrics metrics;
  std::vector<Estimate::Suspect> suspects;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> confused;
  for (size_t i = 0; i < report.held_out.size(); ++i) {
    const int example = report.held_out[i];
    const int label = labels[i];
    const std::vector<float>& confidences = report.held_out_confidences[i];
    const int answer = ArgMax(confidences);
    const bool is_of_whole_model = i < report.held_out.size() - report.held_out_by_forest;
    if (is_of_whole_model)
      metrics.Add(input.labels(label), input.labels(answer), confidences[answer]);
    if (is_of_whole_model && answer != label) {
      std::vector<std::string>& ids = confused[{input.labels(label), input.labels(answer)}];
      if (ids.size() < kMaxIdsOfConfusion) ids.push_back(input.image_ids(example));
    }
    // A picture with two labels is reported as a conflict instead.
    if (!mislabelled[i] || by_picture.at(input.examples(example).picture()).size() > 1) continue;
    Estimate::Suspect& suspect = suspects.emplace_back();
    suspect.set_image_id(input.image_ids(example));
    suspect.set_label(input.labels(label));
    suspect.set_answer(input.labels(answer));
    suspect.set_confidence(confidences[answer]);
  }

  Estimate estimate;
  estimate.set_image_count(metrics.total().images);
  estimate.set_accuracy(metrics.total().Recall());
  estimate.set_balanced_accuracy(metrics.BalancedAccuracy());
  estimate.set_baseline_accuracy(metrics.BaselineAccuracy());
  estimate.set_calibration_error(metrics.CalibrationError());
  for (const auto& [label, answer, images] : metrics.Confusions()) {
    if (estimate.confusions_size() == kMaxListed) break;
    Estimate::Confusion& confusion = *estimate.add_confusions();
    confusion.set_label(label);
    confusion.set_answer(answer);
    confusion.set_image_count(images);
    for (std::string& id : confused[{label, answer}]) confusion.add_image_ids(std::move(id));
  }
  for (const auto& [label, figures] : metrics.classes()) {
    if (figures.images == 0) continue;
    Estimate::ClassScore& score = *estimate.add_classes();
    score.set_label(label);
    score.set_image_count(figures.images);
    score.set_right_count(figures.right);
  }
  CountGroups(input, estimate);
  std::ranges::stable_sort(suspects, std::greater(), &Estimate::Suspect::confidence);
  suspects.resize(std::min<size_t>(suspects.size(), kMaxListed));
  estimate.mutable_suspects()->Assign(suspects.begin(), suspects.end());
  return estimate;
}

}  // namespace

int ImageCount(const store::RunInput& input) {
  std::set<std::string_view> examples;
  for (const auto& example : input.examples()) examples.insert(example.picture());
  const auto is_no_example = [&](const auto& scene) {
    return !examples.contains(scene.example_picture());
  };
  return input.examples_size() + static_cast<int>(std::count_if(
                                     input.scenes().begin(), input.scenes().end(), is_no_example));
}

store::ModelRecord DescribeTraining(const store::RunInput& input, const TrainingReport& report) {
  store::ModelRecord record;
  *record.mutable_options() = input.options();
  record.set_image_count(ImageCount(input));
  ExamplesByPicture by_picture;
  for (int i = 0; i < input.examples_size(); ++i)
    by_picture[input.examples(i).picture()].push_back(i);
  for (const auto& [picture, examples] : by_picture) {
    if (examples.size() == 1 || record.conflicts_size() == kMaxListed) continue;
    auto& conflict = *record.add_conflicts();
    for (const int example : examples) {
      conflict.add_image_ids(input.image_ids(example));
      conflict.add_labels(input.labels(input.examples(example).label()));
    }
  }
  if (!report.held_out.empty())
    *record.mutable_estimate() = MakeEstimate(input, report, by_picture);
  if (report.backgrounds_used == 0 && report.scenes_used == 0) return record;

  auto& detector = *record.mutable_detector();
  detector.set_background_count(report.backgrounds_used);
  detector.set_scene_count(report.scenes_used);
  detector.set_box_count(report.boxes_used);
  if (report.held_out_scenes > 0) {
    storage::v1::DetectionEstimate& estimate = *detector.mutable_estimate();
    estimate.set_scene_count(report.held_out_scenes);
    estimate.set_map50(report.held_out_detections.ap50);
    estimate.set_precision(report.held_out_detections.precision());
    estimate.set_recall(report.held_out_detections.recall());
  }
  for (const int example : report.unsegmented)
    detector.add_unseparated_ids(input.image_ids(example));
  std::sort(detector.mutable_unseparated_ids()->begin(), detector.mutable_unseparated_ids()->end());
  detector.set_unseparated_count(detector.unseparated_ids_size());
  return record;
}

}  // namespace bocage::engine
