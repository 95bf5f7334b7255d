#include "engine/training/live_run.h"

#include <algorithm>
#include <utility>

namespace bocage::engine {

LiveRun::LiveRun(store::RunId run_id, store::RunInput run_input, store::RunRecord stored_summary,
                 TaskResults stored_results, LeaseBoard::Clock::duration lease_time)
    : id(std::move(run_id)),
      input(std::move(run_input)),
      summary(std::move(stored_summary)),
      results(UsableResults(input, std::move(stored_results))),
      board(lease_time) {
  Replan();
  OpenReadyTasks();
}

bool LiveRun::Advance(const Task& task, std::string result) {
  results[task.name] = std::move(result);
  task.decides ? Replan() : CountCompleted(task);
  return OpenReadyTasks();
}

void LiveRun::Replan() {
  std::vector<Task> planned = plan.Tasks(results);
  summary.set_total_tasks(static_cast<int>(planned.size()));
  summary.clear_total_trees();
  summary.clear_completed_tasks();
  summary.clear_completed_trees();
  waiting_.clear();
  for (Task& task : planned) {
    summary.set_total_trees(summary.total_trees() + task.trees);
    if (results.contains(task.name)) {
      CountCompleted(task);
    } else if (!task_numbers.contains(task.name)) {
      waiting_.push_back(std::move(task));
    }
  }
}

void LiveRun::CountCompleted(const Task& task) {
  summary.set_completed_tasks(summary.completed_tasks() + 1);
  summary.set_completed_trees(summary.completed_trees() + task.trees);
}

bool LiveRun::OpenReadyTasks() {
  const auto is_done = [&](const TaskName& task) { return results.contains(task); };
  const size_t on_board = tasks.size();
  for (Task& task : std::exchange(waiting_, {})) {
    if (!std::ranges::all_of(task.needs, is_done)) {
      waiting_.push_back(std::move(task));
      continue;
    }
    const auto group = group_numbers.emplace(plan.GroupOf(task), group_numbers.size()).first;
    task_numbers[task.name] = board.Add(task.urgent ? LeaseBoard::kUrgent : group->second);
    tasks.push_back(std::move(task));
  }
  return tasks.size() > on_board;
}

std::optional<int> LiveRun::FindOpen(const TaskName& task) const {
  const auto found = task_numbers.find(task);
  if (ending || found == task_numbers.end() || !board.IsOpen(found->second)) return std::nullopt;
  return found->second;
}

}  // namespace bocage::engine
