#pragma once

#include "coordinator/training/plan.h"

namespace bocage::coordinator {

// Jedynak and Fleuret's forest, ten trees to a task.
class PaperPlan final : public Plan {
 public:
  static constexpr int kDefaultTrees = 140;

  explicit PaperPlan(const RunInput& run_input);

  int CountTasks(const TaskResults& results) const override;
  int TreesOfTask(int index) const override;
  int MaterialOfTask(int index) const override;
  cluster::v1::Task GrowingTask(int index, const Groundwork& groundwork) const override;
  Status CheckResult(int index, std::string_view result) const override;
  StatusOr<Outcome> Assemble(const TaskResults& results) const override;

 private:
  struct Order {
    int first_tree;
    int trees;
    int pool;
  };

  Pools pools_;
  std::vector<Order> orders_;  // From task 1 on.
};

}  // namespace bocage::coordinator
