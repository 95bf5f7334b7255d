#include "coordinator/training/live_run.h"

#include <utility>

namespace bocage::coordinator {

LiveRun::LiveRun(store::RunId run_id, RunInput run_input, v1::TrainingRun stored_summary,
                 TaskResults stored_results, LeaseBoard::Clock::duration lease_time)
    : id(std::move(run_id)),
      input(std::move(run_input)),
      summary(std::move(stored_summary)),
      results(std::move(stored_results)),
      board(lease_time) {
  Advance();
  for (const auto& [task, result] : results) {
    if (board.IsOpen(task)) board.Complete(task);
  }
}

void LiveRun::Advance() {
  planned_tasks = plan->CountTasks(results);
  ready_tasks = plan->CountReady(results, planned_tasks);
  board.Release(ready_tasks, [this](int task) {
    return task == 0 ? LeaseBoard::kUrgent : plan->MaterialOfTask(task);
  });
}

v1::TrainingRun LiveRun::Describe() const {
  v1::TrainingRun run = summary;
  run.set_completed_tasks(static_cast<int>(results.size()));
  run.set_total_tasks(planned_tasks);
  for (int task = 1; task < planned_tasks; ++task) {
    const int trees = plan->TreesOfTask(task);
    run.set_total_trees(run.total_trees() + trees);
    if (results.contains(task)) run.set_completed_trees(run.completed_trees() + trees);
  }
  return run;
}

}  // namespace bocage::coordinator
