// A command returns the error that ended it. It reports the others to its Output, and goes on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/annotations/writer.h"
#include "cli/connect.h"
#include "cli/output.h"

namespace bocage::cli {

using Metadata = google::protobuf::Map<std::string, std::string>;

struct AddOptions {
  std::vector<std::string> paths;
  std::string label;
  std::string id;
  std::string backbone;
  Metadata metadata;
  int label_depth = 0;  // 0 leaves it to the folders' shape.
  bool boxes = false;
  bool prune = false;
  bool detach = false;
};
Status Add(const AddOptions& options, const Common& common, Output& output);

struct ClassifyOptions {
  std::vector<std::string> paths;
  std::string explain;
  std::string sort_into;
  bool link = false;
  bool fail_on_unknown = false;
  v1::ClassifyOptions classify;
};
Status Classify(const ClassifyOptions& options, const Common& common, Output& output);

struct DetectOptions {
  std::vector<std::string> paths;
  std::string draw;
  std::string out;  // A folder for annotations.
  AnnotationFormat format = AnnotationFormat::kCoco;
  bool count = false;
  v1::DetectOptions detect;
};
Status Detect(const DetectOptions& options, const Common& common, Output& output);

struct EvaluateOptions {
  std::string path;     // A folder or a list.
  int label_depth = 0;  // 0 leaves it to the model's labels.
  bool boxes = false;
  int min_size = 0;  // For scenes.
  std::string report;
  v1::ClassifyOptions classify;
};
Status Evaluate(const EvaluateOptions& options, const Common& common, Output& output);

struct SearchOptions {
  std::vector<std::string> paths;
  std::vector<std::string> ids;
  std::optional<v1::Region> region;
  std::string draw;
  v1::SearchOptions search;
};
Status Search(const SearchOptions& options, const Common& common, Output& output);

struct DuplicatesOptions {
  std::vector<std::string> paths;
  std::string report;
  v1::Filter filter;
  v1::Relation widest = v1::RELATION_DUPLICATE;
  bool no_database = false;
};
Status Duplicates(const DuplicatesOptions& options, const Common& common, Output& output);

struct AuditOptions {
  std::string path;  // A folder or a list.
  std::string report = "audit.html";
  std::string backbone;
  int label_depth = 0;  // Below any train/ or test/. 0 leaves it to the folders' shape.
  bool boxes = false;
  bool no_labels = false;
};
Status Audit(const AuditOptions& options, const Common& common, Output& output);

struct NoOptions {};
Status LearnCosts(const NoOptions& options, const Common& common, Output& output);

using ReindexOptions = v1::ReindexRequest;
Status Reindex(const ReindexOptions& options, const Common& common, Output& output);
// Returns once the images that are unindexed now are searchable.
Status AwaitIndexing(const Client& client, Output& output);

struct DismissalOptions {
  std::string first;
  std::string second;
};
Status AddDismissal(const DismissalOptions& options, const Common& common, Output& output);
Status ListDismissals(const NoOptions& options, const Common& common, Output& output);
Status DeleteDismissal(const DismissalOptions& options, const Common& common, Output& output);

struct ImageOptions {
  std::vector<std::string> ids;
  v1::Filter filter;
  v1::BatchUpdateImagesRequest update;
};
Status ListImages(const ImageOptions& options, const Common& common, Output& output);
Status ShowImages(const ImageOptions& options, const Common& common, Output& output);
Status UpdateImages(const ImageOptions& options, const Common& common, Output& output);
Status DeleteImages(const ImageOptions& options, const Common& common, Output& output);

struct InspectOptions {
  std::string image;
  std::string out;
};
Status Inspect(const InspectOptions& options, const Common& common, Output& output);

struct ModelOptions {
  std::string model;
  std::string file;
  bool overwrite = false;
};
Status ListModels(const ModelOptions& options, const Common& common, Output& output);
Status ShowModel(const ModelOptions& options, const Common& common, Output& output);
Status ActivateModel(const ModelOptions& options, const Common& common, Output& output);
Status RollBackModel(const ModelOptions& options, const Common& common, Output& output);
Status DeleteModel(const ModelOptions& options, const Common& common, Output& output);
Status ExportModel(const ModelOptions& options, const Common& common, Output& output);
Status ImportModel(const ModelOptions& options, const Common& common, Output& output);

struct CollectionOptions {
  std::string name;  // If empty, that of --collection.
  bool yes = false;
};
Status ListCollections(const NoOptions& options, const Common& common, Output& output);
Status ShowCollection(const CollectionOptions& options, const Common& common, Output& output);
Status DeleteCollection(const CollectionOptions& options, const Common& common, Output& output);

struct BackboneOptions {
  std::string folder;
};
Status SetBackbone(const BackboneOptions& options, const Common& common, Output& output);
Status ShowBackbone(const BackboneOptions& options, const Common& common, Output& output);
Status RemoveBackbone(const BackboneOptions& options, const Common& common, Output& output);

struct BackupOptions {
  std::string path;
  bool overwrite = false;
  int keep = 0;  // Zero keeps all.
};
Status BackUp(const BackupOptions& options, const Common& common, Output& output);
Status Restore(const BackupOptions& options, const Common& common, Output& output);

Status CheckDatabase(const NoOptions& options, const Common& common, Output& output);

struct TrainOptions {
  std::string folder;
  std::string backgrounds;
  std::string backbone;
  v1::TrainingOptions training;
  int label_depth = 0;
  bool boxes = false;
  bool no_detector = false;
  bool prune = false;
  std::optional<std::string> extend;  // A model's number; empty for the active one.
  bool detach = false;
};
Status Train(const TrainOptions& options, const Common& common, Output& output);

struct RunOptions {
  std::string run;
};
Status ListRuns(const RunOptions& options, const Common& common, Output& output);
Status ShowRun(const RunOptions& options, const Common& common, Output& output);
Status WatchRun(const RunOptions& options, const Common& common, Output& output);
Status CancelRun(const RunOptions& options, const Common& common, Output& output);

// Shows a run's progress until it has its model, and explains any stall.
StatusOr<v1::Model> FollowRun(const Client& client, const std::string& run, Output& output);

void PrintRun(const v1::TrainingRun& run, Output& output);

}  // namespace bocage::cli
