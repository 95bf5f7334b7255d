#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands/batches.h"
#include "cli/drawing_folder.h"
#include "cli/matches.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

using ObjectCounts = std::map<std::string, int>;

ObjectCounts CountObjects(const v1::Detections& scene) {
  ObjectCounts counts;
  for (const v1::DetectedObject& object : scene.objects()) ++counts[object.label()];
  return counts;
}

void AddCountRows(const std::string& name, const ObjectCounts& counts, Table& table) {
  if (counts.empty()) table.rows.push_back({name, "(nothing found)", "0"});
  for (const auto& [label, count] : counts)
    table.rows.push_back({name, label, std::to_string(count)});
}

Json SceneAsJson(const ImageFile& file, const std::string& model, const v1::Detections& scene) {
  Json objects = Json::array();
  for (const v1::DetectedObject& object : scene.objects()) {
    objects.push_back({{"label", object.label()},
                       {"confidence", Rounded(object.confidence())},
                       {"box", AsJson(object.box())}});
  }
  return {{"image", file.Name()}, {"width", scene.width()},        {"height", scene.height()},
          {"objects", objects},   {"counts", CountObjects(scene)}, {"model", model}};
}

void AddSceneRows(const ImageFile& file, const v1::Detections& scene, Table& table) {
  if (scene.objects().empty())
    table.rows.push_back({file.Name(), "(nothing found)", "", "", "", "", ""});
  for (const v1::DetectedObject& object : scene.objects()) {
    const v1::Region& box = object.box();
    table.rows.push_back({file.Name(), object.label(), Percent(object.confidence()),
                          std::to_string(box.x()), std::to_string(box.y()),
                          std::to_string(box.width()), std::to_string(box.height())});
  }
}

CsvLayout DetectionColumns(bool count) {
  if (count) return {.columns = {{"image"}, {"label"}, {"count"}, {"error"}}};
  return {.columns = {{"image"},
                      {"label"},
                      {"confidence"},
                      {"x", "/box/x"},
                      {"y", "/box/y"},
                      {"width", "/box/width"},
                      {"height", "/box/height"},
                      {"error"}},
          .items = "objects"};
}

void PrintCountRows(const ImageFile& file, const v1::Detections& scene, Output& output) {
  if (scene.objects().empty()) output.PrintJson({{"image", file.Name()}, {"count", 0}});
  for (const auto& [label, count] : CountObjects(scene))
    output.PrintJson({{"image", file.Name()}, {"label", label}, {"count", count}});
}

struct SceneTables {
  void Add(const ImageFile& file, const v1::Detections& scene) {
    ++scenes;
    AddSceneRows(file, scene, boxes);
    AddCountRows(file.Name(), CountObjects(scene), counts);
    for (const v1::DetectedObject& object : scene.objects()) ++totals[object.label()];
  }

  Table Counts() const {
    Table table = counts;
    if (scenes > 1) AddCountRows("(all)", totals, table);
    return table;
  }

  int scenes = 0;
  Table boxes{.columns = {{"image"},
                          {"label"},
                          {"confidence", true},
                          {"x", true},
                          {"y", true},
                          {"width", true},
                          {"height", true}}};
  Table counts{.columns = {{"image"}, {"label"}, {"count", true}}};
  ObjectCounts totals;
};

}  // namespace

Status Detect(const DetectOptions& options, const Common& common, Output& output) {
  output.SetCsvLayout(DetectionColumns(options.count));
  const std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  v1::DetectOptions asked = options.detect;
  asked.set_draw(!options.draw.empty());
  DrawingFolder drawings(options.draw, kDetectionSuffix);
  SceneTables tables;

  std::string model;
  std::unique_ptr<AnnotationWriter> writer;
  const auto call = [&](FileBatch batch) -> BatchAnswer<v1::Detections> {
    ASSIGN_OR_RETURN(auto response, client.BatchDetect(std::move(batch.contents), asked));
    if (writer && model != response.model()) {
      return Error(Code::kAborted, "the active model changed meanwhile; detect again");
    }
    model = response.model();
    if (!options.out.empty() && !writer) {
      ASSIGN_OR_RETURN(const v1::Model described, client.GetModel(model));
      const std::vector labels(described.labels().begin(), described.labels().end());
      ASSIGN_OR_RETURN(writer,
                       AnnotationWriter::Open(options.format, options.out, labels, files, output));
    }
    return std::move(*response.mutable_detections());
  };
  const auto show = [&](const ImageFile& file, const StatusOr<v1::Detections>& scene) -> Status {
    if (!scene.ok()) {
      output.PrintError(file.Name(), scene.status());
      return OkStatus();
    }
    Json object = SceneAsJson(file, common.NameOf(model), *scene);
    if (asked.draw()) {
      ASSIGN_OR_RETURN(const std::filesystem::path path, drawings.Save(file, scene->drawing()));
      object["drawing"] = AsText(path);
    }
    if (output.csv() && options.count) {
      PrintCountRows(file, *scene, output);
    } else {
      output.json() ? output.PrintJson(object) : tables.Add(file, *scene);
    }
    return writer ? writer->Write(file, *scene) : OkStatus();
  };
  Status status =
      SendInBatches<v1::Detections>(files, "Detecting", output, call, show, kScenesPerCall);
  output.PrintTable(options.count ? tables.Counts() : tables.boxes);
  if (writer && status.ok()) status = writer->Finish();
  if (asked.draw() && tables.scenes > 0) {
    output.Note(fmt::format("The boxes are drawn in {}.", AsText(options.draw)));
  }
  return status;
}

}  // namespace bocage::cli
