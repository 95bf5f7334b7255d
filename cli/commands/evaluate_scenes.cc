#include <nlohmann/json.hpp>
#include <utility>

#include "cli/commands/batches.h"
#include "cli/detection_evaluation.h"
#include "cli/html.h"
#include "cli/text.h"

namespace bocage::cli {

Status EvaluateScenes(const Client& client, std::span<const ImageFile> files,
                      const EvaluateOptions& options, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"label"},
                                   {"objects"},
                                   {"found"},
                                   {"misses"},
                                   {"false_alarms"},
                                   {"precision"},
                                   {"recall"},
                                   {"count_error"},
                                   {"ap50"},
                                   {"ap"}},
                       .items = "classes"});
  constexpr float kDefaultConfidence = 0.5F;
  ASSIGN_OR_RETURN(const v1::Model model, client.GetModel());
  const float given = options.classify.min_confidence();
  v1::Model shown = model;
  shown.set_name(common.NameOf(model.name()));
  DetectionEvaluation evaluation(shown, given > 0 ? given : kDefaultConfidence);
  v1::DetectOptions asked;
  asked.set_min_confidence(0);  // Average precision ranks them all.
  asked.set_min_size(options.min_size);
  const auto call = [&](FileBatch batch) -> BatchAnswer<v1::Detections> {
    ASSIGN_OR_RETURN(auto response, client.BatchDetect(std::move(batch.contents), asked));
    if (response.model() != model.name()) {
      return Error(Code::kAborted, "the active model changed meanwhile; evaluate again");
    }
    return std::move(*response.mutable_detections());
  };
  const auto score = [&](const ImageFile& file, const StatusOr<v1::Detections>& answer) {
    if (!answer.ok()) return OkStatus();
    const auto stored = client.GetImage(file.Id());
    evaluation.Add(file, *answer, stored.ok() && stored->image().has_annotation());
    return OkStatus();
  };
  RETURN_IF_ERROR(
      SendInBatches<v1::Detections>(files, "Detecting", output, call, score, kScenesPerCall));
  if (evaluation.scene_count() == 0)
    return Error(Code::kInvalidArgument, "none of the images could be read");
  if (output.json()) {
    output.PrintJson(evaluation.AsJson());
  } else {
    output.PrintTable(evaluation.ClassTable());
    output.PrintLine();
    for (const std::string& sentence : evaluation.Summary()) output.PrintLine(sentence);
  }
  if (options.report.empty()) return OkStatus();
  return WriteReport(options.report, DetectionPage(evaluation, AsText(options.path)), output);
}

}  // namespace bocage::cli
