#include "core/learners/backbone/learner.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/learners/backbone/classifier.h"
#include "core/learners/backbone/tasks.h"

namespace bocage::backbone {
namespace {

// A second or two of work.
constexpr size_t kExamplesPerTask = 32;

bool Joins(const Dataset& data) { return !data.backbone.empty() && data.class_names.size() >= 2; }

class BackbonePlan final : public Plan {
 public:
  explicit BackbonePlan(const Dataset& data)
      : data_(data),
        members_(data.MakePools(std::max(KernelRidge::kMaxExamples, 2 * data.summary.classes))
                     .Members(0)) {}

  int vector_task_count() const {
    return static_cast<int>((members_.size() + kExamplesPerTask - 1) / kExamplesPerTask);
  }

  std::span<const int> ExamplesOf(int task) const {
    const std::span<const int> rest = std::span(members_).subspan(task * kExamplesPerTask);
    return rest.first(std::min(kExamplesPerTask, rest.size()));
  }

  std::vector<Task> Tasks(const TaskResults& /*results*/) const override {
    std::vector<Task> tasks(vector_task_count());
    Task ridge = {.name = {kRidgeTask}};
    for (int i = 0; i < std::ssize(tasks); ++i)
      ridge.needs.push_back(tasks[i].name = {kVectorsTask, i});
    tasks.push_back(std::move(ridge));
    return tasks;
  }

  std::string Input(const Task& task) const override {
    if (task.name.kind == kRidgeTask) return Encode(data_.Subset(members_));
    return Encode(
        VectorsInput{data_.backbone, data_.Subset(ExamplesOf(task.name.number)).examples});
  }

  Status Check(const Task& task, std::string_view result) const override {
    if (task.name.kind == kRidgeTask) return ParseRidge(result).status();
    ASSIGN_OR_RETURN(const auto parsed, Decode<VectorsResult>(result, "result"));
    if (parsed.vectors.size() == ExamplesOf(task.name.number).size()) return OkStatus();
    return Error(Code::kInvalidArgument, "the result has the wrong number of vectors");
  }

  // The report has the forest's held-out confidences, which are joined with the ridge's where it
  // has any.
  StatusOr<PartPointer> Assemble(const TaskResults& results,
                                 TrainingReport& report) const override {
    ASSIGN_OR_RETURN(RidgeResult result, ParseRidge(results.at({kRidgeTask})));
    const size_t classes = data_.summary.classes;
    std::vector<int> class_sizes(classes);
    std::map<int, std::span<const float>> scores;  // By example.
    for (size_t i = 0; i < members_.size(); ++i) {
      ++class_sizes[data_.examples[members_[i]].label];
      scores[members_[i]] = std::span(result.held_out_scores).subspan(i * classes, classes);
    }
    std::vector<int> held_out;
    std::vector<Fusion::Sample> samples;
    for (size_t i = 0; i < report.held_out.size(); ++i) {
      const int example = report.held_out[i];
      if (!scores.contains(example)) continue;
      held_out.push_back(example);
      samples.push_back(
          {data_.examples[example].label, report.held_out_confidences[i], scores[example]});
    }
    const Fusion fusion = Fusion::Fit(samples, class_sizes);

    std::vector<std::vector<float>> confidences;
    confidences.reserve(report.held_out.size());
    for (const auto& [label, by_forest, own] : samples) {
      confidences.push_back(fusion.IsSure(by_forest)
                                ? std::vector(by_forest.begin(), by_forest.end())
                                : fusion.Join(by_forest, {own.begin(), own.end()}));
    }
    for (size_t i = 0; i < report.held_out.size(); ++i) {
      if (scores.contains(report.held_out[i])) continue;
      held_out.push_back(report.held_out[i]);
      confidences.push_back(std::move(report.held_out_confidences[i]));
    }
    report.held_out_by_forest = held_out.size() - samples.size();
    report.held_out = std::move(held_out);
    report.held_out_confidences = std::move(confidences);
    return std::make_shared<Classifier>(
        Classifier::Parts{data_.backbone, std::move(result.ridge), result.reject, fusion});
  }

 private:
  StatusOr<RidgeResult> ParseRidge(std::string_view bytes) const {
    return Decode<RidgeResult>(bytes, "result", data_.summary.classes, members_.size());
  }

  const Dataset& data_;
  const std::vector<int> members_;  // The examples that it learns from.
};

}  // namespace

Learner MakeLearner() {
  return {.name = Classifier::kTag,
          .joins = Joins,
          .validate = [](const Dataset&) { return OkStatus(); },
          .plan = MakePlan<BackbonePlan>,
          .task_kinds = {{kVectorsTask, ComputeVectors}, {kRidgeTask, FitRidge}},
          .read_part = ReadPart<Classifier>};
}

TaskResults ResultsFromVectors(const Dataset& data,
                               const std::function<std::optional<PooledVector>(int)>& find) {
  TaskResults results;
  if (!Joins(data)) return results;
  const BackbonePlan plan(data);
  for (int task = 0; task < plan.vector_task_count(); ++task) {
    VectorsResult result;
    for (const int example : plan.ExamplesOf(task)) {
      if (auto vector = find(example)) result.vectors.push_back(*std::move(vector));
    }
    if (result.vectors.size() == plan.ExamplesOf(task).size())
      results[{kVectorsTask, task}] = Encode(result);
  }
  return results;
}

}  // namespace bocage::backbone
