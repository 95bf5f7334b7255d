#pragma once

#include <map>
#include <memory>
#include <shared_mutex>
#include <string>

#include "bocage/v1/training.pb.h"
#include "coordinator/training/lease_board.h"
#include "coordinator/training/plan.h"
#include "core/base/digest.h"

namespace bocage::coordinator {

// What memory holds of an unfinished run. The trainer's mutex guards all that is not constant.
struct LiveRun {
  LiveRun(store::RunId run_id, RunInput run_input, v1::TrainingRun stored_summary,
          TaskResults stored_results, LeaseBoard::Clock::duration lease_time);

  // Releases the tasks that the results so far allow.
  void Advance();
  bool HasEveryResult() const { return std::ssize(results) == planned_tasks; }
  // All but its workers.
  v1::TrainingRun Describe() const;

  const store::RunId id;
  const RunInput input;
  const std::string input_digest = Digest(input.SerializeAsString());
  const v1::TrainingRun summary;
  const std::unique_ptr<const Plan> plan = Plan::For(input);
  TaskResults results;
  LeaseBoard board;
  int planned_tasks = 0;
  int ready_tasks = 0;
  std::map<std::string, int> completed_by;
  bool ending = false;  // It then takes no more results.
  // Shared while a result is stored, and held alone while the run ends. Taken before the mutex.
  std::shared_mutex storing;
};

}  // namespace bocage::coordinator
