// A learner makes one part of a model. To add one, give it a folder in core/learners, and a line in
// core/learners/built_in.cc.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/learning/detection_metrics.h"
#include "core/learning/model.h"
#include "core/learning/task.h"

namespace bocage {

// What training finds out besides the model. Examples are given by their index in the data set.
struct TrainingReport {
  std::vector<int> held_out;
  std::vector<std::vector<float>> held_out_confidences;  // For each of those, one for each class.
  // The last so many of those were scored by the forest alone, in a model that has more. They may
  // show a wrong label, but not the model's accuracy.
  size_t held_out_by_forest = 0;
  int backgrounds_used = 0;
  int scenes_used = 0;
  int boxes_used = 0;
  int held_out_scenes = 0;
  DetectionMetrics::Score held_out_detections;
  std::vector<int> unsegmented;  // Used whole, as their object could not be cut out.
};

// One learner's tasks for one data set. Every method is a pure function, and thread-safe.
class Plan {
 public:
  virtual ~Plan() = default;

  // Every task that is known to be needed, done or not. The results of tasks that decide may add
  // tasks, but remove none.
  virtual std::vector<Task> Tasks(const TaskResults& results) const = 0;

  // The bytes that a worker gets. The task's random subset of candidate queries is drawn here.
  virtual std::string Input(const Task& task) const = 0;

  // Whether a worker's result is well formed. Only such results are stored.
  virtual Status Check(const Task& task, std::string_view result) const = 0;

  // Called once every task has its result.
  virtual StatusOr<PartPointer> Assemble(const TaskResults& results,
                                         TrainingReport& report) const = 0;
};

struct Learner {
  std::string_view name;  // Also the tag of its part.

  // A run has the learner of its preset, which makes the classifier, and each learner that `joins`
  // it. A learner sets one of the two.
  int preset = 0;
  bool (*joins)(const Dataset& data) = nullptr;

  // For a preset: how many trees a run adds, if `asked` were asked for, or zero for the default.
  int (*count_trees)(int asked, bool is_extension) = [](int asked, bool) { return asked; };

  // Says why it cannot learn from `data`. Reads only the options and the class names, so that a
  // client can ask before it uploads anything.
  Status (*validate)(const Dataset& data);

  // `data` outlives the plan.
  std::unique_ptr<Plan> (*plan)(const Dataset& data);

  // What a worker runs, by the names of the kinds of task.
  std::map<std::string, TaskFunction> task_kinds;

  // Reads its part from untrusted bytes of any version up to `part_version`.
  PartPointer (*read_part)(ByteReader& reader, uint32_t version, int class_count);
  uint32_t part_version = 1;
};

// For Learner::plan, and for Learner::read_part of a part that has had one version.
template <typename T>
std::unique_ptr<Plan> MakePlan(const Dataset& data) {
  return std::make_unique<T>(data);
}
template <typename T>
PartPointer ReadPart(ByteReader& reader, uint32_t /*version*/, int class_count) {
  return std::make_shared<T>(T::Read(reader, class_count));
}

// The registry, which starts with the built-in learners. Register only before main() starts.
std::vector<Learner> BuiltInLearners();
bool RegisterLearner(Learner learner);
// Null if there is none.
const Learner* FindLearner(std::string_view name);

// The preset of a run that names none.
inline constexpr int kDefaultPreset = 2;

// The learners that train on `data`, that of its preset first if it classifies. Fails if there is
// no such preset.
StatusOr<std::vector<const Learner*>> LearnersFor(const Dataset& data);

// Says why `data`, which has a class name or a scene, cannot train a model.
Status Validate(const Dataset& data);

// Runs a task by its kind's name.
StatusOr<std::string> RunTask(const TaskContext& task);

}  // namespace bocage
