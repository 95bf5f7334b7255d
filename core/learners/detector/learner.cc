#include "core/learners/detector/learner.h"

#include <algorithm>
#include <utility>

#include "core/learners/anchored/learner.h"
#include "core/learners/detector/detector.h"
#include "core/learners/detector/proposer_trainer.h"
#include "core/learners/detector/tasks.h"
#include "core/learners/detector/verifier_trainer.h"

namespace bocage::detector {
namespace {

class DetectorPlan final : public Plan {
 public:
  explicit DetectorPlan(const Dataset& data)
      : objects_(data.MakePools(kMaxObjects).Members(0)), data_(data.Subset(objects_)) {
    const std::vector<int> folds =
        AssignFolds(data_.Labels(), data.summary.classes, data.options.seed);
    for (size_t i = 0; i < folds.size(); ++i) data_.examples[i].fold = folds[i];
    // The order of digests is a random one.
    data_.backgrounds = data.backgrounds;
    data_.backgrounds.resize(std::min<size_t>(data.backgrounds.size(), kMaxBackgrounds));
  }

  std::vector<Task> Tasks(const TaskResults& /*results*/) const override {
    const TaskName codes = {anchored::kCodesTask};
    const TaskName proposer = {kProposerTask};
    std::vector<Task> tasks = {
        {.name = proposer, .needs = {codes}, .trees = kProposerTrees, .urgent = true}};
    for (int verifier = 0; verifier < verifiers_; ++verifier) {
      tasks.push_back({.name = {kVerifierTask, verifier},
                       .needs = {codes, proposer},
                       .group = verifier / kFolds,
                       .trees = anchored::kMaxTrees});
    }
    return tasks;
  }

  std::string Input(const Task& task) const override {
    const uint64_t seed = data_.options.seed;
    return Encode(DetectorInput{
        data_, task.name.kind == kProposerTask
                   ? anchored::Candidates::Draw(ProposerSettings(spec_), seed, kProposerNumber)
                   : anchored::Candidates::Draw(VerifierSettings(spec_), seed,
                                                kFirstVerifierNumber + task.name.number)});
  }

  Status Check(const Task& task, std::string_view result) const override {
    return task.name.kind == kProposerTask ? ParseProposer(result).status()
                                           : ParseVerifier(result).status();
  }

  StatusOr<PartPointer> Assemble(const TaskResults& results,
                                 TrainingReport& report) const override {
    Detector::Parts parts{.class_count = data_.summary.classes,
                          .any_rotation = data_.options.ignore_rotation};
    ASSIGN_OR_RETURN(parts.channel_model,
                     ChannelModelFor(data_, results.at({anchored::kCodesTask})));
    ASSIGN_OR_RETURN(ProposerResult trained, ParseProposer(results.at({kProposerTask})));
    parts.proposer = std::move(trained.proposer);
    std::vector<HeldOutScore> scores;
    for (int i = 0; i < verifiers_; ++i) {
      ASSIGN_OR_RETURN(VerifierResult result, ParseVerifier(results.at({kVerifierTask, i})));
      parts.verifiers.push_back(std::move(result.verifier));
      scores.insert(scores.end(), result.held_out_scores.begin(), result.held_out_scores.end());
    }
    parts.calibration = PlattCalibration::Fit(scores);
    report.backgrounds_used = static_cast<int>(data_.backgrounds.size());
    for (const int object : trained.unseparated) report.unsegmented.push_back(objects_[object]);
    return std::make_shared<Detector>(std::move(parts));
  }

 private:
  StatusOr<ProposerResult> ParseProposer(std::string_view bytes) const {
    ASSIGN_OR_RETURN(auto result, Decode<ProposerResult>(bytes, "result", spec_));
    const auto is_object = [&](int object) { return object >= 0 && object < std::ssize(objects_); };
    if (std::ranges::all_of(result.unseparated, is_object)) return result;
    return Error(Code::kInvalidArgument, "the result names an image that its task did not have");
  }

  StatusOr<VerifierResult> ParseVerifier(std::string_view bytes) const {
    return Decode<VerifierResult>(bytes, "result", spec_, data_.summary.classes);
  }

  const std::vector<int> objects_;  // The run's examples that are pasted into scenes.
  Dataset data_;                    // Those examples with their folds, and the backgrounds used.
  const InputSpec spec_ = SpecFor(data_);
  const int verifiers_ = kFolds * BudgetFor(data_).rounds;
};

}  // namespace

Status ValidateForDetection(const Dataset& data) {
  if (data.options.preset != anchored::kPreset) {
    return Error(Code::kInvalidArgument,
                 "only the anchored forest can use backgrounds or boxes; leave out the preset");
  }
  const size_t classes = std::max(data.class_names.size(), data.object_names.size());
  if (classes <= kMaxClasses) return OkStatus();
  return Error(Code::kFailedPrecondition, "{} classes are past the limit of {} for detection",
               classes, kMaxClasses);
}

Learner MakeLearner() {
  return {.name = Detector::kTag,
          .joins =
              [](const Dataset& data) {
                return !data.backgrounds.empty() && !data.summary.network_detector;
              },
          .validate = ValidateForDetection,
          .plan = MakePlan<DetectorPlan>,
          .task_kinds = {{kProposerTask, RunProposerTask}, {kVerifierTask, RunVerifierTask}},
          .read_part = ReadPart<Detector>};
}

}  // namespace bocage::detector
