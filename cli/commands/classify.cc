#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "cli/commands/batches.h"
#include "cli/drawing_folder.h"
#include "cli/sorted_folder.h"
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

CsvLayout AnswerColumns(const ClassifyOptions& options) {
  CsvLayout layout{
      .columns = {{"image"}, {"label"}, {"confidence"}, {"unknown"}, {"unsure"}, {"familiarity"}}};
  // A list of the default length would make the everyday table twice as wide.
  for (int i = 1; i < options.classify.top(); ++i) {
    for (const char* field : {"label", "confidence"}) {
      layout.columns.push_back(
          {fmt::format("{}_{}", field, i + 1), fmt::format("/top/{}/{}", i, field)});
    }
  }
  if (!options.sort_into.empty()) layout.columns.push_back({"sorted"});
  layout.columns.push_back({"error"});
  return layout;
}

StatusOr<std::vector<std::string>> PossibleLabels(const Client& client,
                                                  const v1::ClassifyOptions& options) {
  if (!options.has_nearest_signature()) {
    ASSIGN_OR_RETURN(const v1::Model model, client.GetModel());
    return std::vector(model.labels().begin(), model.labels().end());
  }
  ASSIGN_OR_RETURN(const v1::Collection collection, client.GetCollection());
  std::vector<std::string> labels;
  for (const v1::LabelCount& count : collection.labels()) {
    if (!count.label().empty()) labels.push_back(count.label());
  }
  return labels;
}

// Returns where the file now is, or null.
Json SortFile(const ImageFile& file, const v1::Classification& answer, SortedFolder& folder,
              Output& output) {
  const StatusOr<std::filesystem::path> path =
      folder.Place(file.path, answer.unknown() ? std::nullopt : std::optional(answer.label()));
  if (path.ok()) return AsText(*path);
  output.Fail(WithContext(file.NameAndOrigin(), path.status()));
  return {};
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
  output.SetCsvLayout(AnswerColumns(options));
  std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  std::optional<SortedFolder> sorted;
  if (!options.sort_into.empty()) {
    ASSIGN_OR_RETURN(const auto labels, PossibleLabels(client, options.classify));
    ASSIGN_OR_RETURN(sorted, SortedFolder::Open(options.sort_into, labels, options.link));
    const auto own =
        std::erase_if(files, [&](const ImageFile& file) { return sorted->Holds(file.path); });
    if (own > 0) {
      output.Note(fmt::format("Passed over {} in the labels' folders of {}.",
                              Count(static_cast<int64_t>(own), "image"),
                              AsText(options.sort_into)));
    }
  }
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
    Json object = AnswerAsJson(file, common.NameOf(model), *answer);
    if (sorted) object["sorted"] = SortFile(file, *answer, *sorted, output);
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
  if (sorted) output.Note(sorted->Summary());
  return status;
}

}  // namespace bocage::cli
