#include "cli/evaluation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/text.h"

namespace bocage::cli {
namespace {

std::string AboutTraining(const Evaluation& evaluation) {
  if (!evaluation.trained_on)
    return "An imported model cannot tell which images it was trained on.";
  const int trained_on = *evaluation.trained_on;
  const int copies = static_cast<int>(evaluation.copies.size());
  const int others = evaluation.scores.total().images - trained_on - copies;
  if (trained_on + copies == 0) return "The model was trained on none of these images.";
  if (others == 0) {
    return fmt::format(
        "The model was trained on all of these images{}, so this says little of new ones.",
        copies > 0 ? " or on copies of them" : "");
  }
  const std::string seen =
      copies == 0 ? fmt::format("{} of these images", trained_on)
      : trained_on == 0
          ? fmt::format("copies of {} of these images", copies)
          : fmt::format("{} of these images, and on copies of {} more", trained_on, copies);
  return fmt::format("The model was trained on {}; without them, the accuracy is {}.", seen,
                     Percent(1.0 * evaluation.right_among_new / others));
}

std::string AboutMissingLabels(const std::map<std::string, int>& missing) {
  constexpr size_t kMaxNamed = 20;
  std::vector<std::string> names;
  int images = 0;
  for (const auto& [label, count] : missing) {
    if (names.size() < kMaxNamed) names.push_back(fmt::format("'{}'", label));
    images += count;
  }
  if (missing.size() > kMaxNamed)
    names.push_back(fmt::format("and {} more", missing.size() - kMaxNamed));
  return fmt::format("The model lacks the {} {}, so {} wrong.",
                     missing.size() == 1 ? "label" : "labels", fmt::join(names, ", "),
                     Count(images, "image counts as", "images count as"));
}

}  // namespace

Json AsJson(std::span<const ClassificationMetrics::Confusion> confusions) {
  Json list = Json::array();
  for (const auto& [label, answer, images] : confusions) {
    list.push_back({{"label", label}, {"answer", answer}, {"images", images}});
  }
  return list;
}

Json AsJson(const Evaluation& evaluation) {
  const ClassificationMetrics& scores = evaluation.scores;
  Json classes = Json::array();
  for (const auto& [label, figures] : scores.classes()) {
    classes.push_back(
        {{"label", label},
         {"images", figures.images},
         {"precision", figures.answers > 0 ? Json(Rounded(figures.Precision())) : Json()},
         {"recall", figures.images > 0 ? Json(Rounded(figures.Recall())) : Json()}});
  }
  Json missing = Json::array();
  for (const auto& [label, images] : evaluation.missing_labels) missing.push_back(label);
  Json copies = evaluation.trained_on ? Json::array() : Json();
  for (const auto& [file, original] : evaluation.copies)
    copies.push_back({{"image", file->Name()}, {"copy_of", original}});
  Json thresholds = Json::array();
  for (const auto& [min_confidence, answered, right] : evaluation.thresholds) {
    thresholds.push_back(
        {{"min_confidence", Rounded(min_confidence)},
         {"answered", Rounded(1.0 * answered / scores.total().images)},
         {"accuracy", answered > 0 ? Json(Rounded(1.0 * right / answered)) : Json()}});
  }
  return {{"model", evaluation.model},
          {"images", scores.total().images},
          {"accuracy", Rounded(scores.total().Recall())},
          {"balanced_accuracy", Rounded(scores.BalancedAccuracy())},
          {"baseline_accuracy", Rounded(scores.BaselineAccuracy())},
          {"calibration_error", Rounded(scores.CalibrationError())},
          {"unknown", evaluation.unknown},
          {"trained_on", evaluation.trained_on ? Json(*evaluation.trained_on) : Json()},
          {"copies", copies},
          {"missing_labels", missing},
          {"thresholds", thresholds},
          {"classes", classes},
          {"confusions", AsJson(scores.Confusions())}};
}

std::vector<std::string> Summary(const Evaluation& evaluation) {
  const ClassificationMetrics::Class& total = evaluation.scores.total();
  std::vector<std::string> sentences = {
      fmt::format("Accuracy {}: the best guess is right for {} of {}; {} called unknown.",
                  Percent(total.Recall()), total.right, Count(total.images, "image"),
                  Count(evaluation.unknown, "is", "are"))};
  if (!evaluation.model.empty()) sentences.push_back(AboutTraining(evaluation));
  if (!evaluation.copies.empty()) {
    const auto& [file, original] = evaluation.copies.front();
    sentences.push_back(fmt::format("For example, {} is a copy of {}.", file->Name(), original));
  }
  if (!evaluation.missing_labels.empty())
    sentences.push_back(AboutMissingLabels(evaluation.missing_labels));
  return sentences;
}

Table ClassTable(const ClassificationMetrics& scores) {
  Table table{.columns = {{"class"}, {"images", true}, {"precision", true}, {"recall", true}}};
  for (const auto& [label, figures] : scores.classes()) {
    table.rows.push_back({label, std::to_string(figures.images),
                          figures.answers > 0 ? Percent(figures.Precision()) : "-",
                          figures.images > 0 ? Percent(figures.Recall()) : "-"});
  }
  return table;
}

Table ThresholdTable(const Evaluation& evaluation) {
  Table table{.columns = {{"min confidence", true}, {"answered", true}, {"accuracy", true}}};
  for (const auto& [min_confidence, answered, right] : evaluation.thresholds) {
    table.rows.push_back({fmt::format("{:.2f}", min_confidence),
                          Percent(1.0 * answered / evaluation.scores.total().images),
                          answered > 0 ? Percent(1.0 * right / answered) : "-"});
  }
  return table;
}

Table ConfusionTable(std::span<const ClassificationMetrics::Confusion> confusions) {
  constexpr size_t kMaxShown = 8;
  Table table{.columns = {{"class"}, {"taken for"}, {"images", true}}};
  for (const auto& [label, answer, images] :
       confusions.first(std::min(kMaxShown, confusions.size()))) {
    table.rows.push_back({label, answer, std::to_string(images)});
  }
  return table;
}

}  // namespace bocage::cli
