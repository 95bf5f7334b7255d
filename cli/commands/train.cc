#include <chrono>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/commands/add.h"
#include "cli/model_summary.h"
#include "cli/progress_bar.h"
#include "cli/stored_files.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Returns the ids of the images that could be stored.
StatusOr<std::vector<std::string>> AddExamples(const Client& client,
                                               std::span<const ImageFile> files, Output& output) {
  std::vector<std::string> ids;
  ASSIGN_OR_RETURN(const std::string summary,
                   AddFiles(client, files, {}, FolderLabels::kReplace, output,
                            [&](const ImageFile&, const std::string& id, const auto& result) {
                              if (result.ok()) ids.push_back(id);
                            }));
  if (ids.empty()) return Error(Code::kInvalidArgument, "none of the images could be read");
  if (!output.json()) output.PrintLine(summary);
  return ids;
}

StatusOr<v1::Model> Run(const Client& client, const v1::TrainingOptions& options,
                        std::vector<std::string> ids, Output& output) {
  // The server speaks at least once a second.
  constexpr int kIdleReportsBeforeNote = 4;
  ProgressBar progress("Training");
  int idle_reports = 0;
  int tasks_done = 0;
  return client.Train(options, std::move(ids), [&](const v1::TrainingRun& run) {
    const bool advanced = std::exchange(tasks_done, run.completed_tasks()) != run.completed_tasks();
    idle_reports = advanced || run.leased_tasks() > 0 ? 0 : idle_reports + 1;
    if (idle_reports == kIdleReportsBeforeNote) {
      output.Note("Waiting for a free worker; `bocage worker --coordinator HOST:PORT` starts one.");
    }
    progress.Show(run.completed_tasks(), run.total_tasks());
  });
}

void Report(const v1::Model& model, double seconds, Output& output) {
  if (output.json()) {
    Json object = AsJson(model);
    object["seconds"] = Rounded(seconds);
    output.PrintJson(object);
    return;
  }
  output.PrintLine(fmt::format("Trained {} on {} of {} in {}.", Count(model.tree_count(), "tree"),
                               Count(model.image_count(), "image"),
                               Count(model.class_count(), "class", "classes"), Duration(seconds)));
  PrintActive(model, output);
  PrintEstimate(model, output);
}

}  // namespace

Status Train(const TrainOptions& options, const Common& common, Output& output) {
  const Clock::time_point start = Clock::now();
  std::vector<ImageFile> files;
  if (!options.folder.empty()) {
    ASSIGN_OR_RETURN(files, FindLabelledImages(options.folder, output));
  }
  ASSIGN_OR_RETURN(const Session session, Session::Open(common, Session::Use::kTrain));
  std::vector<std::string> ids;
  if (!files.empty()) {
    ASSIGN_OR_RETURN(ids, AddExamples(session.client(), files, output));
    RETURN_IF_ERROR(HandleGoneFiles(session.client(), {options.folder}, options.prune, output));
  }
  ASSIGN_OR_RETURN(const v1::Model model,
                   Run(session.client(), options.training, std::move(ids), output));
  Report(model, std::chrono::duration<double>(Clock::now() - start).count(), output);
  return OkStatus();
}

}  // namespace bocage::cli
