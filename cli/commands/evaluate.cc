#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands/batches.h"
#include "cli/evaluation.h"
#include "cli/html.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

void Print(const Evaluation& evaluation, Output& output) {
  for (const Table& table :
       {ClassTable(evaluation.scores), ConfusionTable(evaluation.scores.Confusions()),
        ThresholdTable(evaluation)}) {
    output.PrintTable(table);
    if (!table.rows.empty()) output.PrintLine();
  }
  for (const std::string& sentence : Summary(evaluation)) output.PrintLine(sentence);
}

void Score(const ImageFile& file, const v1::Classification& answer, Evaluation& evaluation) {
  const bool is_right = answer.label() == file.label;
  evaluation.scores.Add(file.label, answer.label(), answer.confidence());
  if (!is_right) {
    evaluation.mistakes.push_back({&file, answer.label(), answer.confidence(), answer.unknown()});
  }
  evaluation.unknown += int{answer.unknown()};
  for (Evaluation::Threshold& threshold : evaluation.thresholds) {
    if ((answer.unknown() && !answer.unsure()) || answer.confidence() < threshold.min_confidence)
      break;
    ++threshold.answered;
    threshold.right += int{is_right};
  }
  if (answer.has_trained_on()) {
    evaluation.trained_on = evaluation.trained_on.value_or(0) + int{answer.trained_on()};
    if (!answer.copy_of().empty()) evaluation.copies.push_back({&file, answer.copy_of()});
    evaluation.right_among_new += int{is_right && !answer.trained_on() && answer.copy_of().empty()};
  }
}

}  // namespace

Status Evaluate(const EvaluateOptions& options, const Common& common, Output& output) {
  RETURN_IF_ERROR(CheckReportPath(options.report));
  const bool has_model = !options.classify.has_nearest_signature();
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  Evaluation evaluation;
  std::set<std::string> known;
  if (has_model) {
    ASSIGN_OR_RETURN(const v1::Model model, client.GetModel(""));
    evaluation.model = model.name();
    known.insert(model.labels().begin(), model.labels().end());
  }
  LabelRules rules{options.label_depth, known};
  if (has_model) rules.boxes = {BoxRules::Purpose::kEvaluating, options.boxes};
  ASSIGN_OR_RETURN(const Listing listing, FindLabelledImages(options.path, rules, output));
  if (listing.has_boxes) return EvaluateScenes(client, listing.images, options, common, output);
  output.SetCsvLayout(
      {.columns = {{"label"}, {"images"}, {"precision"}, {"recall"}}, .items = "classes"});

  const auto score = [&](const ImageFile& file, const std::string& model,
                         const StatusOr<v1::Classification>& answer) {
    if (!answer.ok()) return OkStatus();
    if (evaluation.model != model) {
      return Error(Code::kAborted, "the active model changed meanwhile; evaluate again");
    }
    Score(file, *answer, evaluation);
    if (has_model && !known.contains(file.label)) ++evaluation.missing_labels[file.label];
    return OkStatus();
  };
  v1::ClassifyOptions asked = options.classify;
  asked.set_check_trained_on(has_model);
  asked.set_check_copies(has_model);
  LabelConflicts conflicts;
  RETURN_IF_ERROR(ClassifyFiles(client, listing.images, asked, output, score, &conflicts));
  if (evaluation.scores.total().images == 0) {
    return Error(Code::kInvalidArgument, "none of the images could be read");
  }
  conflicts.Report(output);
  evaluation.model = common.NameOf(evaluation.model);
  output.json() ? output.PrintJson(AsJson(evaluation)) : Print(evaluation, output);
  if (options.report.empty()) return OkStatus();
  return WriteReport(options.report, EvaluationPage(evaluation, AsText(options.path)), output);
}

}  // namespace bocage::cli
