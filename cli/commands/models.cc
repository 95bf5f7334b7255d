#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/model_summary.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

Table ModelTable(const std::vector<v1::Model>& models) {
  Table table{.columns = {{"model", true},
                          {""},
                          {"created"},
                          {"preset"},
                          {"classes", true},
                          {"images", true},
                          {"trees", true},
                          {"estimate", true},
                          {"size", true},
                          {"fingerprint"}}};
  for (const v1::Model& model : models) {
    table.rows.push_back({LastSegment(model.name()), model.active() ? "active" : "",
                          LocalTime(model.create_time_seconds()), std::string(PresetName(model)),
                          std::to_string(model.class_count()),
                          model.image_count() > 0 ? std::to_string(model.image_count()) : "-",
                          std::to_string(model.tree_count()), EstimateInBrief(model),
                          ByteSize(model.size_bytes()), model.fingerprint().substr(0, 16)});
  }
  return table;
}

Status ReportActive(const StatusOr<v1::Model>& model, Output& output) {
  RETURN_IF_ERROR(model.status());
  output.json() ? output.PrintJson(AsJson(*model)) : PrintActive(*model, output);
  return OkStatus();
}

}  // namespace

Status ListModels(const ModelOptions& /*options*/, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  output.SetCsvLayout({.columns = {{"model"},
                                   {"active"},
                                   {"created"},
                                   {"preset"},
                                   {"classes"},
                                   {"images"},
                                   {"trees"},
                                   {"accuracy", "/estimate/accuracy"},
                                   {"map50", "/detector/estimate/map50"},
                                   {"bytes"},
                                   {"fingerprint"}}});
  ASSIGN_OR_RETURN(const std::vector<v1::Model> models, client.ListModels());
  if (models.empty()) output.Note("There is no model yet; `bocage train DIR` makes one.");
  if (!output.json()) {
    output.PrintTable(ModelTable(models));
    return OkStatus();
  }
  for (const v1::Model& model : models) {
    Json object = AsJson(model);
    // A listing leaves these out, which must not read as there being none.
    object.erase("conflicts");
    if (model.has_detector()) object["detector"].erase("unseparated");
    for (const char* list : {"classes", "confusions", "mislabelled"}) {
      if (model.has_estimate()) object["estimate"].erase(list);
    }
    output.PrintJson(object);
  }
  return OkStatus();
}

Status ShowModel(const ModelOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ASSIGN_OR_RETURN(const v1::Model model, client.GetModel(options.model));
  const v1::TrainingOptions& training = model.options();
  if (output.json()) {
    Json object = AsJson(model);
    object["labels"] = std::vector(model.labels().begin(), model.labels().end());
    if (model.image_count() > 0) {
      object["options"] = {{"seed", training.seed()},
                           {"ignore_mirroring", training.ignore_mirroring()},
                           {"ignore_rotation", training.ignore_rotation()}};
    }
    output.PrintJson(object);
    return OkStatus();
  }
  output.PrintTable(ModelTable({model}));
  output.PrintLine();
  output.PrintLine(fmt::format("Classes: {}", fmt::join(model.labels(), ", ")));
  if (model.image_count() > 0) {
    output.PrintLine(fmt::format("Options: --seed {}{}{}", training.seed(),
                                 training.ignore_mirroring() ? " --ignore-mirroring" : "",
                                 training.ignore_rotation() ? " --ignore-rotation" : ""));
  }
  PrintEstimate(model, output);
  PrintDetector(model, output);
  return OkStatus();
}

Status ActivateModel(const ModelOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  return ReportActive(client.ActivateModel(options.model), output);
}

Status RollBackModel(const ModelOptions& /*options*/, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  return ReportActive(client.RollBackModel(), output);
}

Status DeleteModel(const ModelOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  RETURN_IF_ERROR(client.DeleteModel(options.model));
  output.Print({{"deleted", options.model}}, fmt::format("Deleted model {}.", options.model));
  return OkStatus();
}

Status ExportModel(const ModelOptions& options, const Common& common, Output& output) {
  const std::string file = AsText(options.file);
  if (std::error_code error; !options.overwrite && std::filesystem::exists(options.file, error)) {
    return Error(reason::kFileExists, "{} exists", file);
  }
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ASSIGN_OR_RETURN(const v1::ExportModelResponse exported, client.ExportModel(options.model));
  RETURN_IF_ERROR(WriteFile(options.file, exported.content()));
  const v1::Model& model = exported.model();
  output.Print({{"model", model.name()}, {"fingerprint", model.fingerprint()}, {"file", file}},
               fmt::format("Wrote model {} to {} ({}).", LastSegment(model.name()), file,
                           ByteSize(std::ssize(exported.content()))));
  return OkStatus();
}

Status ImportModel(const ModelOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const auto imported, ConnectAndImport(common, Access::kCreate, options.file));
  return ReportActive(imported.second, output);
}

}  // namespace bocage::cli
