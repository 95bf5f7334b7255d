#include <unistd.h>

#include <chrono>
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "cli/backbone_folder.h"
#include "cli/commands/batches.h"
#include "cli/model_summary.h"
#include "cli/stored_files.h"
#include "cli/text.h"
#include "core/learning/learner.h"
#include "store/image_store.h"

namespace bocage::cli {
namespace {

using Clock = std::chrono::steady_clock;

// The images of classes, or backgrounds. Finding them needs no database, so that a wrong path
// creates none.
struct Examples {
  std::string path;
  Listing listing;
  bool are_backgrounds = false;
};

StatusOr<Examples> FindBackgrounds(const std::string& path, Output& output) {
  ASSIGN_OR_RETURN(Listing listing, ListPath(path, output));
  for (ImageFile& file : listing.images) {
    file.label.clear();
    file.clears_label = true;
    file.metadata[store::kUseKey] = store::kBackgroundUse;
  }
  return Examples{path, std::move(listing), /*are_backgrounds=*/true};
}

std::set<std::string> LabelsOf(const Listing& listing) {
  std::set<std::string> labels;
  for (const ImageFile& file : listing.images) labels.insert(file.label);
  return labels;
}

// Refuses too few or too many classes, so that nothing is stored for a run that cannot start.
StatusOr<Examples> FindClasses(const TrainOptions& options,
                               const std::optional<Examples>& backgrounds, Output& output) {
  LabelRules rules{.depth = options.label_depth,
                   .boxes = BoxRules{BoxRules::Purpose::kTraining, options.boxes}};
  if (backgrounds) {  // They may be kept among the class folders.
    for (const ImageFile& file : backgrounds->listing.images) rules.backgrounds.insert(file.Id());
  }
  ASSIGN_OR_RETURN(Listing listing, FindLabelledImages(options.folder, rules, output));
  if (listing.has_boxes) return Examples{options.folder, std::move(listing)};
  const std::set<std::string> labels = LabelsOf(listing);
  const v1::Preset preset = options.training.preset();
  RETURN_IF_ERROR(
      Validate({.options = {.preset = preset == v1::PRESET_UNSPECIFIED ? kDefaultPreset : preset},
                .backgrounds = std::vector<Example>(backgrounds ? 1 : 0),
                .class_names = {labels.begin(), labels.end()}}));
  return Examples{options.folder, std::move(listing)};
}

// Returns the ids of the images that could be stored. Given any examples, there is at least one.
StatusOr<std::vector<std::string>> StoreExamples(const Client& client,
                                                 const std::optional<Examples>& examples,
                                                 bool prune, Output& output) {
  std::vector<std::string> ids;
  if (!examples) return ids;
  std::set<std::string> unread = LabelsOf(examples->listing);
  const auto take = [&](const ImageFile& file, const std::string& id, const auto& result) {
    if (!result.ok()) return;
    ids.push_back(id);
    unread.erase(file.label);
  };
  ASSIGN_OR_RETURN(const std::string summary,
                   AddFiles(client, examples->listing, {}, FolderLabels::kReplace, output, take));
  if (ids.empty()) {
    return Error(Code::kInvalidArgument, "none of the {} could be read",
                 examples->are_backgrounds ? "backgrounds" : "images");
  }
  unread.erase("");  // Scenes have none.
  for (const std::string& label : unread) {
    output.Fail(
        fmt::format("the class '{}' is left out, as none of its images could be read", label));
  }
  if (!output.json())
    output.PrintLine((examples->are_backgrounds ? "Backgrounds, " : "") + summary);
  RETURN_IF_ERROR(HandleGoneFiles(client, {examples->path}, prune, output));
  return ids;
}

// The SIGINT handler. Finished trees are already on disk, so it exits at once.
template <bool kOnServer>
void PrintResumeHint(int signal) {
  constexpr std::string_view kAdvice =
      kOnServer ? "\nThe run goes on; see `bocage runs list`, and `bocage runs cancel`.\n"
                : "\nInterrupted. The same command resumes the run.\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kAdvice.data(), kAdvice.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void SuggestBackbone(const v1::Model& model, Output& output) {
  constexpr float kLowAccuracy = 0.9F;
  if (model.has_backbone() || !model.has_estimate() || model.detector().scene_count() > 0 ||
      model.estimate().accuracy() >= kLowAccuracy) {
    return;
  }
  output.PrintLine();
  output.PrintLine(
      "On photos of everyday things, a pretrained network often halves the mistakes. See `bocage "
      "backbone --help`.");
}

void Report(const v1::Model& model, double seconds, Output& output) {
  if (output.json()) {
    Json object = AsJson(model);
    object["seconds"] = Rounded(seconds);
    output.PrintJson(object);
  } else {
    const std::string trained =
        model.tree_count() > 0 ? Count(model.tree_count(), "tree") : "a detector";
    output.PrintLine(
        fmt::format("Trained {} on {} of {} in {}.", trained, Count(model.image_count(), "image"),
                    Count(model.class_count(), "class", "classes"), Duration(seconds)));
    PrintActive(model, output);
    PrintEstimate(model, output);
    PrintDetector(model, output);
    SuggestBackbone(model, output);
  }
  NoteConflicts(model, output);
  NoteUnseparated(model, output);
}

}  // namespace

Status Train(const TrainOptions& options, const Common& common, Output& output) {
  const Clock::time_point start = Clock::now();
  ASSIGN_OR_RETURN(auto backbone, ReadBackbone(options.backbone, common));
  std::optional<Examples> backgrounds;
  if (!options.backgrounds.empty()) {
    ASSIGN_OR_RETURN(backgrounds, FindBackgrounds(options.backgrounds, output));
  }
  std::optional<Examples> examples;
  if (!options.folder.empty()) {
    ASSIGN_OR_RETURN(examples, FindClasses(options, backgrounds, output));
  }
  ASSIGN_OR_RETURN(const Client client, Connect(common, examples ? Access::kCreate : Access::kWrite,
                                                /*with_worker=*/true));
  RETURN_IF_ERROR(SendBackbone(client, std::move(backbone), common, output));
  const bool could_detect = client.GetModel().value_or(v1::Model()).has_detector();
  ASSIGN_OR_RETURN(auto ids, StoreExamples(client, examples, options.prune, output));
  ASSIGN_OR_RETURN(auto background_ids, StoreExamples(client, backgrounds, options.prune, output));
  ASSIGN_OR_RETURN(const v1::TrainingRun run,
                   options.extend
                       ? client.StartExtension(*options.extend, options.training.trees())
                       : client.StartRun(options.training, std::move(ids),
                                         std::move(background_ids), options.no_detector));
  if (options.detach) {
    PrintRun(run, output);
    return OkStatus();
  }
  if (!options.extend && run.completed_trees() > 0 && !run.has_model()) {
    output.Note(
        fmt::format("Resuming a run that has {} already.", Count(run.completed_trees(), "tree")));
  }
  if (std::signal(SIGINT, common.server.empty() ? PrintResumeHint<false> : PrintResumeHint<true>) ==
      SIG_IGN) {
    std::signal(SIGINT, SIG_IGN);
  }
  ASSIGN_OR_RETURN(const v1::Model model, FollowRun(client, run.name(), output));
  Report(model, std::chrono::duration<double>(Clock::now() - start).count(), output);
  if (could_detect && !model.has_detector() && !options.no_detector) {
    output.Note(
        "Unlike the model before, this one cannot detect. That needs boxes or --backgrounds, and "
        "the default preset; `bocage models rollback` brings that model back.");
  }
  return OkStatus();
}

}  // namespace bocage::cli
