// A command returns the error that ended it. It reports those that it goes past to its Output.
#pragma once

#include <string>
#include <vector>

#include "cli/output.h"
#include "cli/session.h"

namespace bocage::cli {

struct AddOptions {
  std::vector<std::string> paths;
  std::string label;
  std::string id;
};
Status Add(const AddOptions& options, const Common& common, Output& output);

struct TrainOptions {
  std::string folder;
  v1::TrainingOptions training;
};
Status Train(const TrainOptions& options, const Common& common, Output& output);

struct ClassifyOptions {
  std::vector<std::string> paths;
  std::string explain;
  int top = 0;
};
Status Classify(const ClassifyOptions& options, const Common& common, Output& output);

struct EvaluateOptions {
  std::string folder;
  std::string report;
};
Status Evaluate(const EvaluateOptions& options, const Common& common, Output& output);

struct SearchOptions {
  std::vector<std::string> paths;
  v1::SearchOptions search;
};
Status Search(const SearchOptions& options, const Common& common, Output& output);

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

struct ServeOptions {
  std::string listen;
  int local_workers = -1;  // As many as threads.
};
Status Serve(const ServeOptions& options, const Common& common, Output& output);

struct WorkerOptions {
  std::string coordinator;
};
Status Work(const WorkerOptions& options, const Common& common, Output& output);

}  // namespace bocage::cli
