#pragma once

#include <deque>
#include <map>
#include <optional>
#include <shared_mutex>
#include <string>

#include "core/base/digest.h"
#include "core/learning/model_plan.h"
#include "engine/tasks/lease_board.h"
#include "engine/training/stored_run.h"

namespace bocage::engine {

// What memory holds of an unfinished run. The trainer's mutex guards all that is not constant.
struct LiveRun {
  LiveRun(store::RunId run_id, store::RunInput run_input, store::RunRecord stored_summary,
          TaskResults stored_results, LeaseBoard::Clock::duration lease_time);

  // Plans again from the results so far: puts the tasks that have what they need on the board, and
  // counts tasks and trees in the summary. Returns whether the board got any.
  bool Advance();
  bool HasEveryResult() const { return summary.completed_tasks() == summary.total_tasks(); }
  // A task's number on the board, if it is there and the run still wants its result.
  std::optional<int> FindOpen(const TaskName& task) const;

  const store::RunId id;
  const store::RunInput input;
  const std::string input_digest = Digest(input.SerializeAsString());
  const ModelPlan plan{DatasetOf(input)};
  store::RunRecord summary;
  // An element of these two never changes or moves, so a reference to it needs no mutex.
  TaskResults results;
  std::deque<Task> tasks;  // By their numbers on the board.
  LeaseBoard board;
  std::map<TaskName, int> task_numbers;
  std::map<std::string, int> group_numbers;
  std::map<std::string, int> completed_by;
  bool ending = false;  // It then takes no more results.
  // Shared while a result is stored, and held alone while the run ends. Taken before the mutex.
  std::shared_mutex storing;
};

}  // namespace bocage::engine
