#pragma once

#include <vector>

#include "coordinator/training/plan.h"
#include "core/forest/anchored/calibration.h"
#include "core/forest/anchored/grove_trainer.h"

namespace bocage::coordinator {

// The anchored forest, a grove to a task. Unless the number of trees is given, a first round of
// groves decides whether there are more.
class AnchoredPlan final : public Plan {
 public:
  static constexpr int kTreesPerRound = anchored::kFolds * anchored::kMostTrees;
  static int RoundsFor(int trees) { return (trees + kTreesPerRound - 1) / kTreesPerRound; }

  explicit AnchoredPlan(const RunInput& run_input);

  int CountTasks(const TaskResults& results) const override;
  int TreesOfTask(int index) const override;
  int MaterialOfTask(int index) const override;
  cluster::v1::Task GrowingTask(int index, std::string_view codes) const override;
  Status CheckResult(int index, std::string_view result) const override;
  StatusOr<Outcome> Assemble(const TaskResults& results) const override;

 private:
  int CountRounds(const TaskResults& results) const;
  // The places in tried_ of the images that a grove is tried on.
  std::vector<int> TriedBy(int grove) const;
  StatusOr<anchored::GroveResult> Parse(int grove, std::string_view result) const;
  // One for each of tried_, averaged over these rounds.
  StatusOr<std::vector<anchored::Trial>> Trials(const TaskResults& results, int rounds) const;

  anchored::Settings settings_;
  std::vector<int> grove_sizes_;  // Empty unless the number of trees is given.
  std::vector<int> folds_;        // For each example.
  std::vector<int> tried_;  // The examples that calibrate the model and estimate its accuracy.
};

}  // namespace bocage::coordinator
