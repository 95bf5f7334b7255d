#include "core/learners/rcnn/learner.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/learners/detector/learner.h"
#include "core/learners/detector/settings.h"
#include "core/learners/rcnn/detector.h"
#include "core/learners/rcnn/scene_choice.h"
#include "core/learners/rcnn/tasks.h"
#include "core/learners/rcnn/training_scenes.h"

namespace bocage::rcnn {
namespace {

constexpr const char* kProposerTask = "rcnn.proposer";
constexpr const char* kVerifierTask = "rcnn.verifier";
constexpr const char* kRescorerTask = "rcnn.rescorer";
constexpr int kVerifiers = 2;

constexpr int kFullSteps = 3000;
constexpr int kMinSteps = 600;
constexpr int kClassesPerFullSteps = 20;
// A model of fewer trees than this gets a quicker, rougher detector.
constexpr int kFullTrees = 160;

// The examples to paste into scenes. One that is annotated is a scene already.
std::vector<int> ChooseCutouts(const Dataset& data) {
  if (data.examples.empty()) return {};
  std::set<std::array<char, 32>> annotated;
  for (const SceneExample& scene : data.scenes) annotated.insert(scene.example_digest);
  std::vector<int> chosen = data.MakePools(detector::kMaxObjects).Members(0);
  std::erase_if(chosen, [&](int i) { return annotated.contains(data.examples[i].digest); });
  return chosen;
}

class DetectorPlan final : public Plan {
 public:
  explicit DetectorPlan(const Dataset& data)
      : labels_(data.object_names),
        cutouts_(ChooseCutouts(data)),
        input_{data.Subset(cutouts_), static_cast<int>(labels_.size())} {
    input_.backbone = data.backbone;
    Dataset& used = input_.data;
    if (!cutouts_.empty()) {
      const std::vector<int> folds =
          AssignFolds(used.Labels(), data.summary.classes, data.options.seed);
      for (size_t i = 0; i < folds.size(); ++i) used.examples[i].fold = folds[i];
    }
    used.backgrounds = data.backgrounds;
    used.backgrounds.resize(std::min<size_t>(data.backgrounds.size(), detector::kMaxBackgrounds));
    used.scenes = ChooseScenes(data);
    HoldOut(used.scenes, input_.class_count);
    for (const SceneExample& scene : used.scenes) {
      boxes_ += static_cast<int>(
          std::ranges::count(scene.objects, false, &SceneExample::Object::is_crowd));
    }

    const int rounds = std::min(3, (input_.class_count - 1) / kClassesPerFullSteps + 1);
    const int trees = data.summary.first_trees;
    const int effort = trees == 0 ? kFullTrees : std::clamp(trees, kFullTrees / 16, kFullTrees);
    // A few objects are soon learned by heart.
    const int wanted = 8 * boxes_ + 100 * static_cast<int>(cutouts_.size());
    input_.steps = std::clamp(wanted, kMinSteps, rounds * kFullSteps) * effort / kFullTrees;
    input_.synthetic_scenes = cutouts_.empty() ? 0 : std::min(input_.steps, kFullSteps);
  }

  std::vector<Task> Tasks(const TaskResults& /*results*/) const override {
    const TaskName proposer = {kProposerTask};
    std::vector<Task> tasks = {{.name = proposer, .urgent = true}};
    for (int i = 0; i < kVerifiers; ++i) {
      tasks.push_back({.name = {kVerifierTask, i}, .needs = {proposer}});
    }
    if (input_.backbone.empty()) return tasks;
    Task& rescorer = tasks.emplace_back();
    rescorer.name.kind = kRescorerTask;
    rescorer.needs = {proposer};
    if (!input_.data.scenes.empty()) rescorer.needs.push_back(tasks[1].name);
    return tasks;
  }

  std::string Input(const Task& /*task*/) const override { return Encode(input_); }

  Status Check(const Task& task, std::string_view result) const override {
    if (task.name.kind == kRescorerTask) return ParseRescorer(result).status();
    return task.name.kind == kProposerTask ? ParseProposer(result).status()
                                           : ParseVerifier(result).status();
  }

  StatusOr<PartPointer> Assemble(const TaskResults& results,
                                 TrainingReport& report) const override {
    const Dataset& used = input_.data;
    ASSIGN_OR_RETURN(ProposerResult first_stage, ParseProposer(results.at({kProposerTask})));
    Detector::Parts parts = {labels_, UsesColour(used), ObjectSizes::Of(used),
                             std::move(first_stage.proposer)};
    Validation validation;
    for (int i = 0; i < kVerifiers; ++i) {
      ASSIGN_OR_RETURN(VerifierResult result, ParseVerifier(results.at({kVerifierTask, i})));
      parts.verifiers.push_back(std::move(result.verifier));
      if (i == 0) validation = result.validation;
    }
    if (!input_.backbone.empty()) {
      ASSIGN_OR_RETURN(RescorerResult result, ParseRescorer(results.at({kRescorerTask})));
      if (result.rescorer.weights.margin > 0) {
        parts.rescorer = std::move(result.rescorer);
        validation = result.validation;
      }
    }
    parts.calibration = validation.calibration;
    report.backgrounds_used = static_cast<int>(used.backgrounds.size());
    report.scenes_used = static_cast<int>(used.scenes.size());
    report.boxes_used = boxes_;
    // A figure from synthetic scenes would say little of real ones.
    if (!used.scenes.empty() && validation.objects > 0) {
      report.held_out_scenes = validation.scenes;
      report.held_out_detections = {.objects = validation.objects,
                                    .right = validation.right,
                                    .false_alarms = validation.false_alarms,
                                    .ap50 = validation.map50};
    }
    for (const int cutout : first_stage.unsegmented) report.unsegmented.push_back(cutouts_[cutout]);
    return std::make_shared<Detector>(std::move(parts));
  }

 private:
  StatusOr<ProposerResult> ParseProposer(std::string_view bytes) const {
    ASSIGN_OR_RETURN(auto result, Decode<ProposerResult>(bytes, "result"));
    const auto is_cutout = [&](int i) { return i >= 0 && i < std::ssize(cutouts_); };
    if (std::ranges::all_of(result.unsegmented, is_cutout)) return result;
    return Error(Code::kInvalidArgument, "the result names an image that its task did not have");
  }

  StatusOr<VerifierResult> ParseVerifier(std::string_view bytes) const {
    return Decode<VerifierResult>(bytes, "result", input_.class_count);
  }

  StatusOr<RescorerResult> ParseRescorer(std::string_view bytes) const {
    ASSIGN_OR_RETURN(auto result, Decode<RescorerResult>(bytes, "result", input_.class_count));
    if (result.rescorer.backbone == input_.backbone) return result;
    return Error(Code::kInvalidArgument, "the result is for another backbone");
  }

  const std::vector<std::string> labels_;
  const std::vector<int> cutouts_;  // Among the run's examples.
  DetectorInput input_;
  int boxes_ = 0;
};

PartPointer ReadDetector(ByteReader& reader, uint32_t version, int /*class_count*/) {
  return std::make_shared<Detector>(Detector::Read(reader, version));
}

}  // namespace

bool Suits(const Dataset& data) {
  // Trees are the better at shape alone, at many classes, and at every angle.
  return !data.scenes.empty() || (UsesColour(data) && !data.options.ignore_rotation &&
                                  data.summary.classes <= kClassesPerFullSteps);
}

Learner MakeLearner() {
  return {.name = Detector::kTag,
          .joins = [](const Dataset& data) { return data.summary.network_detector; },
          .validate = detector::ValidateForDetection,
          .plan = MakePlan<DetectorPlan>,
          .task_kinds = {{kProposerTask, RunProposerTask},
                         {kVerifierTask, RunVerifierTask},
                         {kRescorerTask, RunRescorerTask}},
          .read_part = ReadDetector,
          .part_version = Detector::kVersion};
}

}  // namespace bocage::rcnn
