#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/learning/learner.h"

namespace bocage {

// The plans of all the learners that train on a data set, as one. See Plan for the methods.
class ModelPlan {
 public:
  explicit ModelPlan(Dataset data) : data_(std::move(data)) {
    // A stored run may have a preset that this program lacks. It has no tasks, and fails to
    // assemble.
    for (const Learner* learner : LearnersFor(data_).value_or(std::vector<const Learner*>())) {
      members_.push_back({learner, learner->plan(data_)});
    }
  }

  ModelPlan(const ModelPlan&) = delete;
  ModelPlan& operator=(const ModelPlan&) = delete;

  std::vector<Task> Tasks(const TaskResults& results) const {
    std::vector<Task> tasks;
    for (const Member& member : members_) {
      std::ranges::move(member.plan->Tasks(results), std::back_inserter(tasks));
    }
    return tasks;
  }

  std::string Input(const Task& task) const { return OwnerOf(task).plan->Input(task); }
  Status Check(const Task& task, std::string_view result) const {
    return OwnerOf(task).plan->Check(task, result);
  }

  StatusOr<Model> Assemble(const TaskResults& results, TrainingReport& report) const {
    RETURN_IF_ERROR(LearnersFor(data_).status());
    Model model{.labels = data_.Classifies() ? data_.class_names : data_.object_names};
    for (const Member& member : members_) {
      ASSIGN_OR_RETURN(model.parts.emplace_back(), member.plan->Assemble(results, report));
    }
    return model;
  }

  // A name for the task's group that no other learner's group has.
  std::string GroupOf(const Task& task) const {
    return fmt::format("{}/{}", OwnerOf(task).learner->name, task.group);
  }

 private:
  struct Member {
    const Learner* learner;
    std::unique_ptr<const Plan> plan;
  };

  const Member& OwnerOf(const Task& task) const {
    return *std::ranges::find_if(members_, [&](const Member& member) {
      return member.learner->task_kinds.contains(task.name.kind);
    });
  }

  const Dataset data_;
  std::vector<Member> members_;
};

}  // namespace bocage
