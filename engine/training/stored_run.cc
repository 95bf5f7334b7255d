#include "engine/training/stored_run.h"

#include <utility>

#include "core/learners/anchored/learner.h"
#include "core/learners/detector/learner.h"
#include "core/learners/detector/settings.h"
#include "core/learners/paper/learner.h"
#include "core/learning/model_plan.h"
#include "engine/training/scene_input.h"

namespace bocage::engine {
namespace {

std::vector<Example> ExamplesOf(const auto& records) {
  std::vector<Example> examples(records.size());
  for (int i = 0; i < records.size(); ++i) {
    records[i].picture().copy(examples[i].digest.data(), examples[i].digest.size());
    examples[i].label = records[i].label();
    if (records[i].group() > 0) examples[i].group = records[i].group();
  }
  return examples;
}

// Format 1's order: the codes, the first round of groves, the detector's tasks, the other groves.
TaskName NameOfNumberedTask(const store::RunInput& input, int number) {
  if (input.options().preset() != anchored::kPreset) {
    return number == 0 ? TaskName{paper::kCodesTask} : TaskName{paper::kTreesTask, number - 1};
  }
  if (number == 0) return {anchored::kCodesTask};
  if (number <= kFolds || input.backgrounds().empty()) return {anchored::kGroveTask, number - 1};
  const int verifier = number - kFolds - 2;
  const int verifiers =
      kFolds * detector::TrainingBudget::For(input.labels_size(), input.set().first_trees()).rounds;
  if (verifier < 0) return {detector::kProposerTask};
  if (verifier < verifiers) return {detector::kVerifierTask, verifier};
  return {anchored::kGroveTask, kFolds + verifier - verifiers};
}

}  // namespace

Dataset DatasetOf(const store::RunInput& input) {
  const auto& options = input.options();
  const auto& set = input.set();
  Dataset data = {.options = {options.preset(), options.trees(), options.seed(),
                              options.ignore_mirroring(), options.ignore_rotation()},
                  .summary = {set.image_count(), set.class_count(), set.median_side(), set.colour(),
                              set.background_colour(), set.first_trees(), set.network_detector()},
                  .examples = ExamplesOf(input.examples()),
                  .backgrounds = ExamplesOf(input.backgrounds()),
                  .class_names = {input.labels().begin(), input.labels().end()},
                  .backbone = input.backbone().digest(),
                  .earlier_trees = {input.earlier_trees().begin(), input.earlier_trees().end()}};
  SetScenes(input, data);
  return data;
}

TaskResults UsableResults(const store::RunInput& input, TaskResults stored) {
  TaskResults results;
  if (!CanBuildOn(input.algorithm_version())) return results;
  for (auto& [task, result] : stored) {
    results[task.kind.empty() ? NameOfNumberedTask(input, task.number) : task] = std::move(result);
  }
  return results;
}

Status CheckStoredResults(const store::RunInput& input, const TaskResults& stored) {
  const TaskResults results = UsableResults(input, stored);
  if (results.empty()) return OkStatus();
  const ModelPlan plan(DatasetOf(input));
  for (const Task& task : plan.Tasks(results)) {
    if (results.contains(task.name)) RETURN_IF_ERROR(plan.Check(task, results.at(task.name)));
  }
  return OkStatus();
}

}  // namespace bocage::engine
