#include "core/learners/fisher/plan.h"

#include <algorithm>
#include <utility>

#include "core/learners/fisher/views.h"

namespace bocage::fisher {
namespace {

// The coordinator holds every pool's weights: 26 KB for each class.
constexpr int kMaxPools = 16;
constexpr int kMaxPooledClasses = 4000;
// Apart from the groups of the learner's other tasks.
constexpr int kFirstGroup = 1 << 16;

}  // namespace

Plan::Plan(const Dataset& data)
    : data_(data),
      pools_(data.MakePools(std::max(kMaxRows / CountViews(data), 2 * data.summary.classes))),
      pool_count_(std::min({pools_.count(), kMaxPools, kMaxPooledClasses / data.summary.classes})) {
}

void Plan::AddTasks(std::vector<Task>& tasks) const {
  tasks.push_back({.name = {kCodebooksTask}, .urgent = true});
  for (int pool = 0; pool < pool_count_; ++pool) {
    tasks.push_back(
        {.name = {kRidgeTask, pool}, .needs = {{kCodebooksTask}}, .group = kFirstGroup + pool});
  }
}

std::string Plan::Input(const Task& task) const {
  return Encode(task.name.kind == kCodebooksTask ? data_.SubsetForCodes()
                                                 : data_.Subset(pools_.Members(task.name.number)));
}

Status Plan::Check(const Task& task, std::string_view result) const {
  return task.name.kind == kCodebooksTask ? Decode<Encoder>(result, "codebooks").status()
                                          : ParsePool(task.name.number, result).status();
}

StatusOr<PoolResult> Plan::ParsePool(int pool, std::string_view bytes) const {
  ASSIGN_OR_RETURN(auto result, Decode<PoolResult>(bytes, "result", data_.summary.classes,
                                                   static_cast<int>(pools_.Members(pool).size())));
  if (result.novelty.size() == (pool == 0 ? 1 : 0)) return result;
  return Error(Code::kInvalidArgument, "the result is for another pool");
}

StatusOr<Classifier> Plan::Assemble(const TaskResults& results,
                                    std::vector<std::vector<float>>& held_out_scores) const {
  Classifier classifier;
  ASSIGN_OR_RETURN(classifier.encoder, Decode<Encoder>(results.at({kCodebooksTask}), "codebooks"));
  std::vector<Weights> weights;
  held_out_scores.assign(data_.examples.size(), {});
  std::vector<float> times_scored(data_.examples.size());
  for (int pool = 0; pool < pool_count_; ++pool) {
    ASSIGN_OR_RETURN(PoolResult result, ParsePool(pool, results.at({kRidgeTask, pool})));
    weights.push_back(std::move(result.weights));
    if (pool == 0) classifier.novelty = std::move(result.novelty.front());
    auto next = result.held_out_scores.begin();
    for (const int example : pools_.Members(pool)) {
      held_out_scores[example].resize(data_.summary.classes);
      const float times = ++times_scored[example];
      for (float& mean : held_out_scores[example]) mean += (*next++ - mean) / times;
    }
  }
  classifier.weights = Weights::Mean(weights);
  return classifier;
}

}  // namespace bocage::fisher
