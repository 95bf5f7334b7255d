
#include <nlohmann/json.hpp>

#include "cli/commands/batches.h"
#include "cli/drawing_folder.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

Json AnswerAsJson(const ImageFile& file, const std::string& model,
                  const v1::Classification& answer) {
  Json top = Json::array();
  for (const v1::Guess& guess : answer.top()) {
    top.push_back({{"label", guess.label()}, {"confidence", Rounded(guess.confidence())}});
  }
  return {{"image", file.Name()},
          {"label", answer.label()},
          {"confidence", Rounded(answer.confidence())},
          {"unknown", answer.unknown()},
          {"unsure", answer.unsure()},
          {"familiarity", Rounded(answer.familiarity())},
          {"top", top},
          {"model", model}};
}

std::vector<std::string> AsRow(const ImageFile& file, const v1::Classification& answer) {
  constexpr float kWorthShowing = 0.01F;
  std::string others;
  for (int i = 1; i < answer.top_size() && answer.top(i).confidence() >= kWorthShowing; ++i) {
    others += fmt::format("{}{} {}", i > 1 ? ", " : "", answer.top(i).label(),
                          Percent(answer.top(i).confidence()));
  }
  std::string label = answer.label();
  if (answer.unknown())
    label = fmt::format("unknown ({}: {})", answer.unsure() ? "unsure of" : "nearest", label);
  return {file.Name(), label, Percent(answer.confidence()), others};
}

}  // namespace

Status ClassifyFiles(const Client& client, std::span<const ImageFile> files,
                     const v1::ClassifyOptions& options, Output& output,
                     const ClassifiedFile& classified, LabelConflicts* conflicts) {
  std::string model;
  const auto call = [&](FileBatch batch) -> BatchAnswer<v1::Classification> {
    for (size_t i = 0; conflicts != nullptr && i < batch.files.size(); ++i) {
      conflicts->See(*batch.files[i], batch.contents[i]);
    }
    ASSIGN_OR_RETURN(auto response, client.BatchClassify(std::move(batch.contents), options));
    model = response.model();
    return std::move(*response.mutable_classifications());
  };
  return SendInBatches<v1::Classification>(
      files, "Classifying", output, call,
      [&](const ImageFile& file, const auto& answer) { return classified(file, model, answer); });
}

Status Classify(const ClassifyOptions& options, const Common& common, Output& output) {
  const std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  v1::ClassifyOptions asked = options.classify;
  asked.set_explain(!options.explain.empty());
  DrawingFolder explanations(options.explain, kExplanationSuffix);
  Table table{.columns = {{"image"}, {"label"}, {"confidence", true}, {"other guesses"}}};

  const auto show = [&](const ImageFile& file, const std::string& model,
                        const StatusOr<v1::Classification>& answer) -> Status {
    if (!answer.ok()) {
      output.PrintError(file.Name(), answer.status());
      return OkStatus();
    }
    if (options.fail_on_unknown && answer->unknown()) output.FailForUnknown();
    Json object = AnswerAsJson(file, model, *answer);
    if (asked.explain()) {
      ASSIGN_OR_RETURN(const std::filesystem::path path,
                       explanations.Save(file, answer->explanation()));
      object["explanation"] = AsText(path);
    }
    output.json() ? output.PrintJson(object) : table.rows.push_back(AsRow(file, *answer));
    return OkStatus();
  };
  Status status = ClassifyFiles(client, files, asked, output, show);
  output.PrintTable(table);
  if (asked.explain() && !table.rows.empty()) {
    output.Note(fmt::format("The evidence is drawn in {}.", AsText(options.explain)));
  }
  return status;
}

}  // namespace bocage::cli
