// A task is a pure function of its input, the results of the tasks that it needs, and pictures that
// it fetches by digest. So any worker may run it, any number of times.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/backbone/backbone.h"
#include "core/image/picture.h"
#include "core/learning/dataset.h"
#include "core/learning/input_cache.h"
#include "core/learning/shared_work.h"

namespace bocage {

// Raise it with any change to what a task gives, so that all of a run's workers agree.
inline constexpr int kAlgorithmVersion = 3;

// Whether a version's stored results are still sound, so that its runs can go on and its models be
// extended. Those of version 1 differ only in the sizes of groves, and version 2 had no networks.
constexpr bool CanBuildOn(int version) { return version >= 1 && version <= kAlgorithmVersion; }

// Identifies a task within a run. Results are stored under it.
struct TaskName {
  std::string ToString() const { return fmt::format("{}/{}", kind, number); }
  auto operator<=>(const TaskName&) const = default;

  std::string kind;  // Such as "anchored.grove".
  int number = 0;    // Among the tasks of its kind.
};

using TaskResults = std::map<TaskName, std::string>;

// A task as it is planned.
struct Task {
  TaskName name;
  std::vector<TaskName> needs;  // It starts once these have results. They may be any learner's.
  int group = 0;         // A learner's tasks of one group share the input that a worker prepares.
  int trees = 0;         // How many it grows, to show progress.
  bool urgent = false;   // Other tasks wait for it, so it is leased first.
  bool decides = false;  // Its result may add tasks to the plan.
};

// Fetches the pictures that have these digests, and gives them to `take` one at a time, in order.
// Fails once the task is no longer wanted.
using PictureSource = std::function<Status(std::span<const std::string> digests,
                                           const std::function<void(const Picture&)>& take)>;

// What a running task is given.
struct TaskContext {
  // Calls `visit` with each of these examples' index and picture. Few pictures are held at once.
  // `is_new` is false if the picture is that of the call before.
  using Visitor = std::function<void(int index, const Picture& picture, bool is_new)>;
  Status ForEachPicture(std::span<const Example> examples, std::span<const int> indices,
                        const Visitor& visit) const;
  Status ForEachPicture(std::span<const Example> examples, const Visitor& visit) const {
    return ForEachPicture(examples, Range(0, static_cast<int>(examples.size())), visit);
  }
  // Shares the examples out among the threads that join `work`, whose items they are.
  Status ForEachPicture(SharedWork& work, std::span<const Example> examples,
                        const Visitor& visit) const {
    return work.Join(
        [&](int first, int count) { return ForEachPicture(examples, Range(first, count), visit); });
  }
  static std::vector<int> Range(int first, int count);

  // The prepared input that the tasks of this group share, made from `arguments` on first use.
  template <typename T, typename... Arguments>
  std::shared_ptr<T> Shared(const Arguments&... arguments) const {
    return cache.Get<T>(cache_key, arguments...);
  }

  // For long stretches of work that fetch no picture.
  Status CheckCancelled() const { return pictures({}, nullptr); }

  TaskName name;
  std::string_view input;
  std::vector<std::string_view> needed_results;  // In the order of Task::needs.
  PictureSource pictures;
  InputCache& cache;
  std::string cache_key;  // Identifies the run's data set and the task's group.
  BackboneSource backbones;
};

using TaskFunction = StatusOr<std::string> (*)(const TaskContext& task);

}  // namespace bocage
