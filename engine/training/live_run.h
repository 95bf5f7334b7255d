#pragma once

#include <deque>
#include <map>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "core/base/digest.h"
#include "core/learning/model_plan.h"
#include "engine/tasks/lease_board.h"
#include "engine/training/stored_run.h"

namespace bocage::engine {

// What memory holds of an unfinished run. The trainer's mutex guards all that is not constant.
struct LiveRun {
  LiveRun(store::RunId run_id, store::RunInput run_input, store::RunRecord stored_summary,
          TaskResults stored_results, LeaseBoard::Clock::duration lease_time);

  // Takes a task's result, and puts the tasks that then have what they need on the board. Returns
  // whether there were any.
  bool Advance(const Task& task, std::string result);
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

 private:
  // Asks the plan for its tasks, and counts them in the summary.
  void Replan();
  void CountCompleted(const Task& task);
  bool OpenReadyTasks();

  std::vector<Task> waiting_;  // Planned, and not yet on the board.
};

}  // namespace bocage::engine
