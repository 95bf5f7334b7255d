#include "cli/model_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/backbone_folder.h"
#include "cli/evaluation.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

constexpr int kMaxSuspectsShown = 10;
constexpr size_t kMaxClassesShown = 20;

std::vector<ClassificationMetrics::Confusion> ConfusionsOf(const v1::Estimate& estimate) {
  std::vector<ClassificationMetrics::Confusion> confusions;
  for (const v1::Confusion& confusion : estimate.confusions()) {
    confusions.push_back({confusion.label(), confusion.answer(), confusion.image_count()});
  }
  return confusions;
}

double RecallOf(const v1::ClassScore& score) {
  return 1.0 * score.right_count() / score.image_count();
}

Json AsJson(const v1::Estimate& estimate) {
  Json suspects = Json::array();
  for (const v1::Suspect& suspect : estimate.suspects()) {
    suspects.push_back({{"id", suspect.image_id()},
                        {"label", suspect.label()},
                        {"answer", suspect.answer()},
                        {"confidence", Rounded(suspect.confidence())}});
  }
  Json classes = Json::array();
  for (const v1::ClassScore& score : estimate.classes()) {
    classes.push_back({{"label", score.label()},
                       {"images", score.image_count()},
                       {"groups", score.group_count()},
                       {"recall", Rounded(RecallOf(score))}});
  }
  const auto& few = estimate.labels_with_few_groups();
  return {{"images", estimate.image_count()},
          {"groups", estimate.group_count()},
          {"accuracy", Rounded(estimate.accuracy())},
          {"balanced_accuracy", Rounded(estimate.balanced_accuracy())},
          {"baseline_accuracy", Rounded(estimate.baseline_accuracy())},
          {"calibration_error", Rounded(estimate.calibration_error())},
          {"classes", classes},
          {"too_few_groups", std::vector(few.begin(), few.end())},
          {"confusions", cli::AsJson(ConfusionsOf(estimate))},
          {"mislabelled", suspects}};
}

Json AsJson(const v1::Detector& detector) {
  const auto& ids = detector.unseparated_ids();
  Json estimate;
  if (detector.has_estimate()) {
    estimate = {{"scenes", detector.estimate().scene_count()},
                {"map50", Rounded(detector.estimate().map50())},
                {"precision", Rounded(detector.estimate().precision())},
                {"recall", Rounded(detector.estimate().recall())}};
  }
  return {{"backgrounds", detector.background_count()},
          {"scenes", detector.scene_count()},
          {"boxes", detector.box_count()},
          {"estimate", estimate},
          {"unseparated", std::vector(ids.begin(), ids.end())}};
}

void PrintRecalls(const v1::Estimate& estimate, Output& output) {
  std::vector<v1::ClassScore> classes(estimate.classes().begin(), estimate.classes().end());
  output.PrintLine();
  if (classes.size() > kMaxClassesShown) {
    std::ranges::stable_sort(classes, {}, RecallOf);
    classes.resize(kMaxClassesShown);
    output.PrintLine("The classes that do worst; `bocage models show --json` lists them all:");
  }
  Table table{.columns = {{"class"}, {"images", true}, {"groups", true}, {"recall", true}}};
  for (const v1::ClassScore& score : classes) {
    table.rows.push_back({score.label(), std::to_string(score.image_count()),
                          score.group_count() > 0 ? std::to_string(score.group_count()) : "-",
                          Percent(RecallOf(score))});
  }
  output.PrintTable(table);
}

void PrintFewGroups(const v1::Estimate& estimate, Output& output) {
  constexpr int kMaxNamed = 5;
  const auto& labels = estimate.labels_with_few_groups();
  const int named = std::min(kMaxNamed, labels.size());
  output.PrintLine(
      fmt::format("Too few separate scenes to tell how it does on new ones: '{}'{}.",
                  fmt::join(labels.begin(), labels.begin() + named, "', '"),
                  named < labels.size() ? fmt::format(" and {} more", labels.size() - named) : ""));
  output.PrintLine(
      "Photograph each on three occasions or more, with another place, light or specimen each "
      "time.");
}

void PrintSuspects(const v1::Estimate& estimate, Output& output) {
  Table table{.columns = {{"label"}, {"looks like"}, {"confidence", true}, {"image"}}};
  for (const v1::Suspect& suspect : estimate.suspects()) {
    if (table.rows.size() == kMaxSuspectsShown) break;
    table.rows.push_back(
        {suspect.label(), suspect.answer(), Percent(suspect.confidence()), suspect.image_id()});
  }
  output.PrintLine();
  output.PrintLine(estimate.suspects_size() > kMaxSuspectsShown
                       ? "These may be mislabelled; `bocage models show --json` lists more:"
                       : "These may be mislabelled:");
  output.PrintTable(table);
}

}  // namespace

std::string_view PresetName(const v1::Model& model) {
  return model.options().preset() == v1::PRESET_ANCHORED ? "anchored" : "jedynak-fleuret";
}

Json AsJson(const v1::Model& model) {
  Json conflicts = Json::array();
  for (const v1::LabelConflict& conflict : model.conflicts()) {
    conflicts.push_back(
        {{"ids", std::vector(conflict.image_ids().begin(), conflict.image_ids().end())},
         {"labels", std::vector(conflict.labels().begin(), conflict.labels().end())}});
  }
  return {{"model", model.name()},
          {"fingerprint", model.fingerprint()},
          {"active", model.active()},
          {"preset", PresetName(model)},
          {"classes", model.class_count()},
          {"images", model.image_count()},
          {"trees", model.tree_count()},
          {"bytes", model.size_bytes()},
          {"created", model.create_time_seconds()},
          {"estimate", model.has_estimate() ? AsJson(model.estimate()) : Json()},
          {"detector", model.has_detector() ? AsJson(model.detector()) : Json()},
          {"backbone", AsJson(model.backbone())},
          {"conflicts", conflicts}};
}

std::string EstimateInBrief(const v1::Model& model) {
  if (model.detector().has_estimate())
    return fmt::format("mAP {:.3f}", model.detector().estimate().map50());
  return model.has_estimate() && model.detector().scene_count() == 0
             ? Percent(model.estimate().accuracy())
             : "-";
}

void PrintActive(const v1::Model& model, Output& output) {
  output.PrintLine(fmt::format(
      "Model {} is {}: {}, fingerprint {:.16}.", LastSegment(model.name()),
      model.active() ? "active" : "stored but not active, as another was chosen meanwhile",
      ByteSize(model.size_bytes()), model.fingerprint()));
  if (model.has_backbone())
    output.PrintLine(fmt::format("It uses the backbone {}.", Describe(model.backbone())));
}

void PrintDetector(const v1::Model& model, Output& output) {
  if (!model.has_detector()) return;
  const v1::Detector& detector = model.detector();
  if (detector.scene_count() > 0) {
    output.PrintLine(fmt::format("It can detect, having learned from {} in {}.",
                                 Count(detector.box_count(), "box", "boxes"),
                                 Count(detector.scene_count(), "scene")));
    const v1::DetectionEstimate& estimate = detector.estimate();
    return output.PrintLine(
        !detector.has_estimate()
            ? "No scene was held out, so there is no estimate; `bocage evaluate` measures it."
            : fmt::format(
                  "Estimated mAP {:.3f} at IoU 0.5, with precision {} and recall {}, from {}.",
                  estimate.map50(), Percent(estimate.precision()), Percent(estimate.recall()),
                  Count(estimate.scene_count(), "held-out scene")));
  }
  const int backgrounds = detector.background_count();
  output.PrintLine(backgrounds == 0 ? "It can detect."
                                    : fmt::format("It can detect, having seen its objects on {}.",
                                                  Count(backgrounds, "background")));
  if (!model.has_estimate()) return;
  output.PrintLine(
      "The accuracy above is that of `classify`. To measure detection, `evaluate` scenes with "
      "boxes.");
}

void NoteUnseparated(const v1::Model& model, Output& output) {
  const auto& ids = model.detector().unseparated_ids();
  if (ids.empty()) return;
  output.Note(fmt::format(
      "Detection took the whole picture for the object in {}, for want of a plain backdrop or "
      "transparency:",
      Count(ids.size(), "image")));
  for (int i = 0; i < std::min(kMaxSuspectsShown, ids.size()); ++i) output.Note("  " + ids[i]);
  if (ids.size() > kMaxSuspectsShown) output.Note("`bocage models show --json` lists them all.");
}

void PrintEstimate(const v1::Model& model, Output& output) {
  // It would pass for that of detection.
  if (!model.has_estimate() || model.detector().scene_count() > 0) return;
  const v1::Estimate& estimate = model.estimate();
  output.PrintLine(
      fmt::format("Estimated accuracy {}, from {} that were each held out of training.",
                  Percent(estimate.accuracy()), Count(estimate.image_count(), "image")));
  if (estimate.group_count() > 0 && estimate.group_count() < model.image_count()) {
    output.PrintLine(fmt::format("With shots of one scene taken together, the images form {}.",
                                 Count(estimate.group_count(), "group")));
  }
  if (estimate.baseline_accuracy() > 0) {
    output.PrintLine(fmt::format("Always guessing the commonest class would get {}.",
                                 Percent(estimate.baseline_accuracy())));
  }
  if (estimate.balanced_accuracy() < estimate.accuracy() - 0.02) {
    output.PrintLine(fmt::format("Small classes do worse: the mean over classes is {}.",
                                 Percent(estimate.balanced_accuracy())));
  }
  if (!estimate.labels_with_few_groups().empty()) PrintFewGroups(estimate, output);
  if (!estimate.classes().empty()) PrintRecalls(estimate, output);
  if (!estimate.confusions().empty()) {
    output.PrintLine();
    output.PrintLine("Most confused:");
    output.PrintTable(ConfusionTable(ConfusionsOf(estimate)));
  }
  if (!estimate.suspects().empty()) PrintSuspects(estimate, output);
}

void NoteConflicts(const v1::Model& model, Output& output) {
  for (int i = 0; i < std::min(kMaxSuspectsShown, model.conflicts_size()); ++i) {
    const v1::LabelConflict& conflict = model.conflicts(i);
    std::vector<std::string> images(conflict.labels_size());
    for (int j = 0; j < conflict.labels_size(); ++j) {
      images[j] = fmt::format("'{}' as {}", conflict.labels(j), conflict.image_ids(j));
    }
    output.Note(
        fmt::format("The same picture has {} labels: {}.", images.size(), fmt::join(images, ", ")));
  }
  if (model.conflicts_size() > kMaxSuspectsShown) {
    output.Note("More pictures have several labels; `bocage models show --json` lists them.");
  }
}

}  // namespace bocage::cli
