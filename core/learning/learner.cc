#include "core/learning/learner.h"

#include <algorithm>
#include <utility>

namespace bocage {
namespace {

std::vector<Learner>& Registry() {
  static std::vector<Learner> learners = BuiltInLearners();
  return learners;
}

}  // namespace

bool RegisterLearner(Learner learner) {
  Registry().push_back(std::move(learner));
  return true;
}

const Learner* FindLearner(std::string_view name) {
  const auto found = std::ranges::find(Registry(), name, &Learner::name);
  return found == Registry().end() ? nullptr : &*found;
}

StatusOr<std::vector<const Learner*>> LearnersFor(const Dataset& data) {
  const auto first = std::ranges::find(Registry(), data.options.preset, &Learner::preset);
  if (data.options.preset == 0 || first == Registry().end()) {
    return Error(Code::kInvalidArgument, "options.preset is {}, which is not a known preset",
                 data.options.preset);
  }
  std::vector<const Learner*> learners;
  if (data.Classifies()) learners.push_back(&*first);
  for (const Learner& learner : Registry()) {
    if (learner.joins != nullptr && learner.joins(data)) learners.push_back(&learner);
  }
  return learners;
}

Status Validate(const Dataset& data) {
  if (data.class_names.size() == 1 && data.scenes.empty()) {
    return Error(Code::kFailedPrecondition,
                 "every image is of the class '{}', and training needs two classes or more; put "
                 "each class in a sub-folder of its own",
                 data.class_names.front());
  }
  if (data.class_names.size() > kMaxClasses) {
    return Error(Code::kFailedPrecondition, "{} classes are past the limit of {}",
                 data.class_names.size(), kMaxClasses);
  }
  ASSIGN_OR_RETURN(const auto learners, LearnersFor(data));
  for (const Learner* learner : learners) RETURN_IF_ERROR(learner->validate(data));
  return OkStatus();
}

StatusOr<std::string> RunTask(const TaskContext& task) {
  for (const Learner& learner : Registry()) {
    const auto kind = learner.task_kinds.find(task.name.kind);
    if (kind != learner.task_kinds.end()) return kind->second(task);
  }
  return Error(Code::kUnimplemented, "a worker does not know tasks of the kind '{}'; upgrade it",
               task.name.kind);
}

}  // namespace bocage
