#include <absl/strings/ascii.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/commands/commands.h"
#include "cli/model_summary.h"
#include "cli/progress_bar.h"
#include "cli/text.h"
#include "rpc/errors.h"

namespace bocage::cli {
namespace {

std::string StateOf(const v1::TrainingRun& run) {
  return absl::AsciiStrToLower(v1::TrainingRun::State_Name(run.state()).substr(sizeof "STATE"));
}

Json RunAsJson(const v1::TrainingRun& run) {
  Json workers = Json::array();
  for (const v1::Worker& worker : run.workers()) {
    workers.push_back({{"name", worker.name()},
                       {"threads", worker.threads()},
                       {"leased_tasks", worker.leased_tasks()},
                       {"completed_tasks", worker.completed_tasks()}});
  }
  return WithError({{"run", run.name()},
                    {"state", StateOf(run)},
                    {"created", run.create_time_seconds()},
                    {"images", run.image_count()},
                    {"completed_trees", run.completed_trees()},
                    {"total_trees", run.total_trees()},
                    {"workers", workers},
                    {"model", run.has_model() ? Json(run.model().name()) : Json()}},
                   rpc::FromProto(run.error()));
}

void PrintRuns(const std::vector<v1::TrainingRun>& runs, Output& output) {
  Table table{
      .columns = {
          {"run", true}, {"state"}, {"created"}, {"images", true}, {"trees", true}, {"outcome"}}};
  for (const v1::TrainingRun& run : runs) {
    if (output.json()) {
      output.PrintJson(RunAsJson(run));
      continue;
    }
    table.rows.push_back({LastSegment(run.name()), StateOf(run),
                          LocalTime(run.create_time_seconds()), std::to_string(run.image_count()),
                          fmt::format("{}/{}", run.completed_trees(), run.total_trees()),
                          run.has_model() ? "model " + LastSegment(run.model().name())
                                          : Explain(rpc::FromProto(run.error()))});
  }
  output.PrintTable(table);
}

// Prints a note each time a run starts waiting for workers.
class StallReporter {
 public:
  void See(const v1::TrainingRun& run, Output& output) {
    // Workers take a moment to reach a server that has just started.
    constexpr std::chrono::seconds kGrace(2);
    if (run.state() != v1::TrainingRun::STATE_RUNNING || run.leased_tasks() > 0 ||
        std::exchange(tasks_done_, run.completed_tasks()) != run.completed_tasks()) {
      last_active_ = Clock::now();
      told_ = false;
    }
    if (Clock::now() < last_active_ + kGrace || std::exchange(told_, true)) return;
    if (!run.workers().empty() && run.completed_tasks() < run.total_tasks()) {
      output.Note("The workers are busy with an earlier run; this one is waiting its turn.");
    } else if (run.workers().empty()) {
      output.Note(fmt::format(
          "No worker is connected, so run {0} is waiting. `bocage worker --coordinator HOST:PORT` "
          "starts one; `bocage runs cancel {0}` gives up.",
          LastSegment(run.name())));
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point last_active_ = Clock::now();
  int tasks_done_ = 0;
  bool told_ = false;
};

}  // namespace

StatusOr<v1::Model> FollowRun(const Client& client, const std::string& run, Output& output) {
  ProgressBar progress("Training");
  StallReporter idle;
  return client.AwaitRun(
      run,
      [&](const v1::TrainingRun& state) {
        idle.See(state, output);
        // Not trees, which only some tasks grow.
        progress.Show(state.completed_tasks(), state.total_tasks());
      },
      [&] {
        output.Note("Lost contact with the server. The run resumes when it is back; waiting.");
        idle = {};
      });
}

void PrintRun(const v1::TrainingRun& run, Output& output) {
  PrintRuns({run}, output);
  if (output.json() || run.workers().empty()) return;
  Table table{
      .columns = {{"worker"}, {"threads", true}, {"tasks held", true}, {"tasks done", true}}};
  for (const v1::Worker& worker : run.workers()) {
    table.rows.push_back({worker.name(), std::to_string(worker.threads()),
                          std::to_string(worker.leased_tasks()),
                          std::to_string(worker.completed_tasks())});
  }
  output.PrintLine();
  output.PrintTable(table);
}

Status ListRuns(const RunOptions& /*options*/, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"run"},
                                   {"state"},
                                   {"created"},
                                   {"images"},
                                   {"completed_trees"},
                                   {"total_trees"},
                                   {"model"},
                                   {"error"}}});
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ASSIGN_OR_RETURN(const std::vector<v1::TrainingRun> runs, client.ListRuns());
  if (runs.empty()) output.Note("There is no run yet; `bocage train DIR` starts one.");
  PrintRuns(runs, output);
  return OkStatus();
}

Status ShowRun(const RunOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ASSIGN_OR_RETURN(const v1::TrainingRun run, client.GetRun(options.run));
  PrintRun(run, output);
  return OkStatus();
}

Status WatchRun(const RunOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  // A wrong address should not be waited for.
  RETURN_IF_ERROR(client.GetRun(options.run).status());
  ASSIGN_OR_RETURN(const v1::Model model, FollowRun(client, options.run, output));
  if (output.json()) {
    output.PrintJson(AsJson(model));
    return OkStatus();
  }
  output.PrintLine(fmt::format("The run made model {}, of {}.", LastSegment(model.name()),
                               Count(model.tree_count(), "tree")));
  PrintEstimate(model, output);
  return OkStatus();
}

Status CancelRun(const RunOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  ASSIGN_OR_RETURN(const v1::TrainingRun run, client.CancelRun(options.run));
  PrintRun(run, output);
  return OkStatus();
}

}  // namespace bocage::cli
