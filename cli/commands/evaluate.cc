#include <nlohmann/json.hpp>

#include "cli/commands/classify.h"
#include "cli/scorecard.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

constexpr size_t kConfusionsShown = 10;

struct Evaluation {
  std::string model;
  Scorecard scores;
  int unknown = 0;
};

Json AsJson(const Evaluation& evaluation) {
  const Scorecard& scores = evaluation.scores;
  Json classes = Json::array();
  for (const auto& [label, figures] : scores.classes()) {
    classes.push_back(
        {{"label", label},
         {"images", figures.images},
         {"precision", figures.answers > 0 ? Json(Rounded(figures.Precision())) : Json()},
         {"recall", figures.images > 0 ? Json(Rounded(figures.Recall())) : Json()}});
  }
  Json confusions = Json::array();
  for (const auto& [label, answer, images] : scores.Confusions()) {
    confusions.push_back({{"label", label}, {"answer", answer}, {"images", images}});
  }
  return {{"model", evaluation.model},
          {"images", scores.total().images},
          {"accuracy", Rounded(scores.total().Recall())},
          {"unknown", evaluation.unknown},
          {"classes", classes},
          {"confusions", confusions}};
}

void Print(const Evaluation& evaluation, Output& output) {
  const Scorecard& scores = evaluation.scores;
  Table classes{.columns = {{"class"}, {"images", true}, {"precision", true}, {"recall", true}}};
  for (const auto& [label, figures] : scores.classes()) {
    classes.rows.push_back({label, std::to_string(figures.images),
                            figures.answers > 0 ? Percent(figures.Precision()) : "-",
                            figures.images > 0 ? Percent(figures.Recall()) : "-"});
  }
  output.PrintTable(classes);

  Table confusions{.columns = {{"class"}, {"taken for"}, {"images", true}}};
  for (const auto& [label, answer, images] : scores.Confusions()) {
    if (confusions.rows.size() == kConfusionsShown) break;
    confusions.rows.push_back({label, answer, std::to_string(images)});
  }
  if (!confusions.rows.empty()) output.PrintLine();
  output.PrintTable(confusions);

  output.PrintLine();
  output.PrintLine(
      fmt::format("Accuracy {}: the best guess is right for {} of {}; {} called unknown.",
                  Percent(scores.total().Recall()), scores.total().right,
                  Count(scores.total().images, "image"), Count(evaluation.unknown, "is", "are")));
}

}  // namespace

Status Evaluate(const EvaluateOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const std::vector<ImageFile> files, FindLabelledImages(options.folder, output));
  Evaluation evaluation;
  const auto score = [&](const ImageFile& file, const std::string& model,
                         const StatusOr<v1::Classification>& answer) {
    if (!answer.ok()) return OkStatus();
    if (!evaluation.model.empty() && evaluation.model != model) {
      return Error(Code::kAborted, "the active model changed meanwhile; evaluate again");
    }
    evaluation.model = model;
    evaluation.scores.Add(file.Label(), answer->label());
    evaluation.unknown += int{answer->unknown()};
    return OkStatus();
  };
  RETURN_IF_ERROR(ClassifyFiles(common, files, {}, output, score));
  if (evaluation.scores.total().images == 0) {
    return Error(Code::kInvalidArgument, "none of the images could be read");
  }
  if (output.json()) {
    output.PrintJson(AsJson(evaluation));
  } else {
    Print(evaluation, output);
  }
  return OkStatus();
}

}  // namespace bocage::cli
