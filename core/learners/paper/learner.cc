#include "core/learners/paper/learner.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/image/resize.h"
#include "core/learners/paper/forest.h"
#include "core/learners/paper/grower.h"

namespace bocage::paper {
namespace {

constexpr int kDefaultTrees = 140;
// Enough work to dwarf the synced write of its result.
constexpr int kTreesPerTask = 10;
// About 300 MB in a worker.
constexpr int kPoolCapacity = 2000;
static_assert(kPoolCapacity >= kMaxClasses && kPoolCapacity <= kMaxScoredSamples);

Picture GreySquare(const Picture& picture) { return ToGrey(Resize(picture, kSide, kSide)); }

StatusOr<std::string> FitCodes(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto data, Decode<Dataset>(task.input, "task"));
  std::vector<Picture> greys;
  RETURN_IF_ERROR(task.ForEachPicture(data.examples, [&](int, const Picture& picture, bool) {
    greys.push_back(GreySquare(picture));
  }));
  return Encode(CodeTree::Fit(greys, CodeTree::kPaperTolerance,
                              Random(data.options.seed, Purpose::kCodePatches)));
}

struct CodedPool {
  explicit CodedPool(int size) : examples(size), coding(size, /*chunk_size=*/64) {}

  std::vector<CodedExample> examples;
  SharedWork coding;
};

// Its input is a pool of examples, then the number and the candidates of each tree.
StatusOr<std::string> GrowTrees(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto codes, Decode<CodeTree>(task.needed_results.at(0), "code tree"));
  ByteReader input(task.input);
  const Dataset data = Dataset::Read(input);
  const auto pool = task.Shared<CodedPool>(static_cast<int>(data.examples.size()));
  const auto code = [&](int i, const Picture& picture, bool /*is_new*/) {
    pool->examples[i].Assign(codes, GreySquare(picture), data.examples[i].label);
  };
  RETURN_IF_ERROR(task.ForEachPicture(pool->coding, data.examples, code));

  Grower grower(pool->examples, data.options.seed);
  Trees grown;
  for (uint32_t left = input.GetCount(1); left > 0; --left) {
    const auto number = input.Get<int32_t>();
    grown.trees.push_back(grower.Grow(number, input.GetVector<Relation>()));
  }
  RETURN_IF_ERROR(input.Finish("task"));
  return Encode(grown);
}

class PaperPlan final : public Plan {
 public:
  explicit PaperPlan(const Dataset& data) : data_(data), pools_(data.MakePools(kPoolCapacity)) {
    int tree = 0;
    for (const int trees : data.Stages()) {
      const int tasks = (trees + kTreesPerTask - 1) / kTreesPerTask;
      const int first = static_cast<int>(first_trees_.size());
      for (int i = 0; i < tasks; ++i) {
        // Neighbouring tasks share a pool, so that a worker's cache serves them.
        const int pool = (first + i * std::min(pools_.count(), tasks) / tasks) % pools_.count();
        tasks_.push_back({.name = {kTreesTask, first + i},
                          .needs = {{kCodesTask}},
                          .group = pool,
                          .trees = std::min(kTreesPerTask, trees - i * kTreesPerTask)});
        first_trees_.push_back(std::exchange(tree, tree + tasks_.back().trees));
      }
    }
  }

  std::vector<Task> Tasks(const TaskResults& /*results*/) const override { return tasks_; }

  std::string Input(const Task& task) const override {
    if (task.name.kind == kCodesTask) return Encode(data_.SubsetForCodes());
    ByteWriter input;
    input.Put(data_.Subset(pools_.Members(task.group)), static_cast<uint32_t>(task.trees));
    for (int i = 0; i < task.trees; ++i) {
      const int32_t number = first_trees_[task.name.number] + i;
      input.Put(number, DrawRelations(data_.options.seed, number));
    }
    return std::move(input).Take();
  }

  Status Check(const Task& task, std::string_view result) const override {
    if (task.name.kind == kCodesTask) return Decode<CodeTree>(result, "code tree").status();
    ASSIGN_OR_RETURN(const auto grown, Decode<Trees>(result, "result", data_.summary.classes));
    if (std::ssize(grown.trees) == task.trees) return OkStatus();
    return Error(Code::kInvalidArgument, "the result has the wrong number of trees");
  }

  StatusOr<PartPointer> Assemble(const TaskResults& results,
                                 TrainingReport& /*report*/) const override {
    const int classes = data_.summary.classes;
    ASSIGN_OR_RETURN(const auto codes, Decode<CodeTree>(results.at({kCodesTask}), "code tree"));
    Trees all;
    for (int i = 0; i < std::ssize(first_trees_); ++i) {
      ASSIGN_OR_RETURN(auto grown, Decode<Trees>(results.at({kTreesTask, i}), "result", classes));
      std::ranges::move(grown.trees, std::back_inserter(all.trees));
    }
    return std::make_shared<Forest>(classes, codes, std::move(all));
  }

 private:
  const Dataset& data_;
  Pools pools_;
  std::vector<Task> tasks_ = {{.name = {kCodesTask}, .urgent = true}};
  std::vector<int> first_trees_;  // Of each task that grows trees.
};

Status ValidateOptions(const Dataset& data) {
  if (!data.options.ignore_mirroring && !data.options.ignore_rotation) return OkStatus();
  return Error(Code::kInvalidArgument,
               "only the anchored forest can ignore mirroring or rotation; leave out the preset");
}

}  // namespace

Learner MakeLearner() {
  return {.name = Forest::kTag,
          .preset = 1,
          .count_trees = [](int asked, bool) { return asked > 0 ? asked : kDefaultTrees; },
          .validate = ValidateOptions,
          .plan = MakePlan<PaperPlan>,
          .task_kinds = {{kCodesTask, FitCodes}, {kTreesTask, GrowTrees}},
          .read_part = ReadPart<Forest>};
}

}  // namespace bocage::paper
