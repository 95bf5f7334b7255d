#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands/classify.h"
#include "cli/evaluation.h"
#include "cli/evaluation_page.h"
#include "cli/html.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

void Print(const Evaluation& evaluation, Output& output) {
  for (const Table& table :
       {ClassTable(evaluation.scores), ConfusionTable(evaluation.scores.Confusions())}) {
    output.PrintTable(table);
    if (!table.rows.empty()) output.PrintLine();
  }
  output.PrintLine(Summary(evaluation));
}

Status NoteStrangeLabels(const Client& client, const Evaluation& evaluation, Output& output) {
  ASSIGN_OR_RETURN(const v1::Model model, client.GetModel(evaluation.model));
  for (const auto& [label, figures] : evaluation.scores.classes()) {
    if (std::ranges::count(model.labels(), label) > 0) continue;
    output.Note(fmt::format("The model has no class '{}', so its {} wrong.", label,
                            Count(figures.images, "image counts as", "images count as")));
  }
  return OkStatus();
}

}  // namespace

Status Evaluate(const EvaluateOptions& options, const Common& common, Output& output) {
  RETURN_IF_ERROR(CheckReportPath(options.report));
  ASSIGN_OR_RETURN(const std::vector<ImageFile> files, FindLabelledImages(options.folder, output));
  ASSIGN_OR_RETURN(const Session session, Session::Open(common, Session::Use::kRead));
  Evaluation evaluation;
  const auto score = [&](const ImageFile& file, const std::string& model,
                         const StatusOr<v1::Classification>& answer) {
    if (!answer.ok()) return OkStatus();
    if (!evaluation.model.empty() && evaluation.model != model) {
      return Error(Code::kAborted, "the active model changed meanwhile; evaluate again");
    }
    evaluation.model = model;
    evaluation.scores.Add(file.Label(), answer->label(), answer->confidence());
    if (answer->label() != file.Label()) {
      evaluation.mistakes.push_back(
          {&file, answer->label(), answer->confidence(), answer->unknown()});
    }
    evaluation.unknown += int{answer->unknown()};
    return OkStatus();
  };
  RETURN_IF_ERROR(ClassifyFiles(session.client(), files, options.classify, output, score));
  if (evaluation.scores.total().images == 0) {
    return Error(Code::kInvalidArgument, "none of the images could be read");
  }
  if (!evaluation.model.empty())
    RETURN_IF_ERROR(NoteStrangeLabels(session.client(), evaluation, output));
  if (output.json()) {
    output.PrintJson(AsJson(evaluation));
  } else {
    Print(evaluation, output);
  }
  if (options.report.empty()) return OkStatus();
  return WriteReport(options.report, EvaluationPage(evaluation, AsText(options.folder)), output);
}

}  // namespace bocage::cli
