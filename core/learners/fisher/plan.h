#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/learners/fisher/tasks.h"

namespace bocage::fisher {

// The tasks that make a Fisher classifier, for a learner's plan to include. A ridge's cost goes as
// the cube of its examples, so a large set is split into pools, whose weights are averaged.
class Plan {
 public:
  // `data` outlives the plan.
  explicit Plan(const Dataset& data);

  static bool Has(const Task& task) {
    return task.name.kind == kCodebooksTask || task.name.kind == kRidgeTask;
  }

  void AddTasks(std::vector<Task>& tasks) const;
  std::string Input(const Task& task) const;
  Status Check(const Task& task, std::string_view result) const;

  // `held_out_scores` gets those of each example, or none for one that no pool had room for.
  StatusOr<Classifier> Assemble(const TaskResults& results,
                                std::vector<std::vector<float>>& held_out_scores) const;

 private:
  StatusOr<PoolResult> ParsePool(int pool, std::string_view bytes) const;

  const Dataset& data_;
  Pools pools_;
  int pool_count_;
};

}  // namespace bocage::fisher
