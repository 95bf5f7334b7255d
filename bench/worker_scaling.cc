// How busy one real coordinator keeps many workers over a training run. They are real but for their
// computing: a task fetches the pictures that a real one did, and sleeps where that one computed.
//
//   bocage_worker_scaling FOLDER anchored|jedynak-fleuret [WORKERS [TREES]]
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "bench/simulation.h"
#include "bench/support.h"
#include "cli/process.h"
#include "core/learning/sampling.h"

namespace bocage::bench {
namespace {

using cluster::v1::Task;
using worker::TaskResources;

// What a real task did. Each step computes, and then fetches pictures that the task has not seen.
struct Recording {
  struct Step {
    double seconds = 0;
    std::vector<std::string> digests;
  };

  double Seconds() const {
    return std::transform_reduce(steps.begin(), steps.end(), 0.0, std::plus(),
                                 std::mem_fn(&Step::seconds));
  }

  std::vector<Step> steps;
  std::string result;
};

// Every task starts with nothing prepared, as most do among many workers.
Recording Record(const Task& task, const TaskResources& resources) {
  Recording recording;
  std::set<std::string> seen;
  Recording::Step step;
  double resumed = ThreadSeconds();
  const auto fetch = [&](std::span<const std::string> digests) {
    step.seconds += ThreadSeconds() - resumed;
    std::ranges::copy_if(digests, std::back_inserter(step.digests),
                         [&](const std::string& digest) { return seen.insert(digest).second; });
    if (!step.digests.empty()) recording.steps.push_back(std::exchange(step, {}));
    auto pictures = resources.pictures(digests);
    resumed = ThreadSeconds();
    return pictures;
  };
  InputCache cache;
  recording.result = worker::Compute(task, {fetch, cache}).value();
  recording.steps.push_back({step.seconds + ThreadSeconds() - resumed});
  return recording;
}

// Tasks of one sort take about as long, and the coordinator takes one's result for any other's. The
// first round's groves decide what follows, and later rounds are of two sorts.
using Sort = std::tuple<std::string, int, size_t>;
Sort SortOf(const Task& task) {
  const int number = task.id().number();
  return {task.id().kind(), number < kFolds ? number : kFolds + number / kFolds % 2,
          task.input().size()};
}

// One recording stands for a hundred tasks, so it is the median of a few where there are enough.
std::map<Sort, Recording> RecordRun(const std::string& folder, const v1::TrainingOptions& options) {
  constexpr size_t kRecordingsPerSort = 5;
  std::mutex mutex;
  std::map<Sort, std::vector<Recording>> recordings;
  const auto record = [&](const Task& task, const TaskResources& resources) {
    std::unique_lock lock(mutex);
    std::vector<Recording>& of_sort = recordings[SortOf(task)];
    if (of_sort.size() < kRecordingsPerSort) {
      lock.unlock();
      Recording recording = Record(task, resources);
      lock.lock();
      of_sort.push_back(std::move(recording));
    }
    return of_sort.back().result;
  };
  {
    const Served served(folder, 2);
    const Crowd recorders(served, 2, record);
    served.client().Train(options).value();
  }
  std::map<Sort, Recording> medians;
  for (auto& [sort, of_sort] : recordings) {
    std::ranges::sort(of_sort, {}, &Recording::Seconds);
    medians[sort] = std::move(of_sort[(of_sort.size() - 1) / 2]);
  }
  return medians;
}

void Run(const std::string& folder, v1::Preset preset, int workers, int trees) {
  v1::TrainingOptions options;
  options.set_preset(preset);
  options.set_trees(trees);
  const std::map<Sort, Recording> recordings = RecordRun(folder, options);

  const Served served(folder, 2);
  BusyTime busy;
  const auto replay = [&](const Task& task,
                          const TaskResources& resources) -> StatusOr<std::string> {
    const Recording& recording = recordings.at(SortOf(task));
    Sleeper sleeper;
    // Stands for the worker's cache, as a hundred real ones would fill this machine's memory.
    thread_local absl::flat_hash_set<std::string_view> cached;
    double seconds = 0;
    for (const Recording::Step& step : recording.steps) {
      seconds += step.seconds;
      std::vector<std::string> missing;
      std::ranges::copy_if(step.digests, std::back_inserter(missing),
                           [](const std::string& digest) { return cached.insert(digest).second; });
      if (missing.empty()) continue;
      sleeper.Sleep(std::exchange(seconds, 0));
      RETURN_IF_ERROR(resources.pictures(missing).status());
    }
    sleeper.Sleep(seconds);
    busy.Add(task, sleeper.seconds());
    return recording.result;
  };
  const Crowd crowd(served, workers, replay);
  const std::clock_t start = std::clock();
  const double whole = SecondsFor([&] { served.client().Train(options).value(); });
  fmt::print(
      "| trees | tasks | s a task | s in all | % busy | processor s |\n|--:|--:|--:|--:|--:|--:|\n"
      "| {} | {} | {:.2f} | {:.1f} | {:.0f} | {:.1f} |\n",
      trees, busy.tasks(), busy.seconds() / busy.tasks(), whole,
      100 * busy.seconds() / workers / whole,
      static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

}  // namespace
}  // namespace bocage::bench

int main(int argc, char** argv) try {
  bocage::cli::TuneProcess();
  if (argc < 3) {
    fmt::print(stderr,
               "usage: bocage_worker_scaling FOLDER anchored|jedynak-fleuret [WORKERS [TREES]]\n");
    return 2;
  }
  bocage::bench::Run(argv[1],
                     std::string_view(argv[2]) == "anchored" ? bocage::v1::PRESET_ANCHORED
                                                             : bocage::v1::PRESET_JEDYNAK_FLEURET,
                     argc > 3 ? std::stoi(argv[3]) : 100, argc > 4 ? std::stoi(argv[4]) : 9600);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
