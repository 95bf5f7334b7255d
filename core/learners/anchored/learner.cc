#include "core/learners/anchored/learner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/learners/anchored/forest.h"
#include "core/learners/anchored/grove_trainer.h"
#include "core/learners/anchored/tasks.h"
#include "core/learners/fisher/plan.h"
#include "core/learners/fisher/tasks.h"

namespace bocage::anchored {
namespace {

constexpr int kTreesPerRound = kFolds * kMaxTrees;
constexpr int kMaxHeldOut = 60'000;
constexpr int kMaxHeldOutScores = 4'000'000;

int RoundsFor(int trees) { return (trees + kTreesPerRound - 1) / kTreesPerRound; }

// Blends each of `fisher` with the groves' scores of the same image.
std::vector<OutOfFoldScore> Blended(Blend blend, std::span<const OutOfFoldScore> groves,
                                    std::vector<OutOfFoldScore> fisher) {
  for (size_t i = 0; i < fisher.size(); ++i) {
    if (blend.NeedsGroves(fisher[i].scores)) blend.Mix(groves[i].scores, fisher[i].scores);
  }
  return fisher;
}

Blend FitBlend(std::span<const OutOfFoldScore> groves, const std::vector<OutOfFoldScore>& fisher) {
  // An image was scored by one grove of each round, and five do better. So the groves keep a share
  // even if they seem to be of no use.
  constexpr auto kBlends = std::to_array<Blend>({{0.25F}, {0.4F}, {0.55F}, {0.7F}, {0.85F}});
  std::array<double, kBlends.size()> errors{};
  std::ranges::transform(kBlends, errors.begin(),
                         [&](Blend blend) { return SoftError(Blended(blend, groves, fisher)); });
  return kBlends[std::ranges::min_element(errors) - errors.begin()];
}

class AnchoredPlan final : public Plan {
 public:
  explicit AnchoredPlan(const Dataset& data) : data_(data) {
    for (const int trees : data.Stages()) {
      const int groves = kFolds * RoundsFor(trees);
      for (int i = 0; i < groves; ++i)
        grove_sizes_.push_back(trees / groves + int{i < trees % groves});
    }
    for (int example = 0; example < std::ssize(folds_); ++example) {
      if (folds_[example] != kNeverHeldOut) held_out_.push_back(example);
    }
    const int limit = std::min(kMaxHeldOut, kMaxHeldOutScores / classes_);
    Random random(seed_, Purpose::kFoldAssignment, {1});
    held_out_.resize(random.Choose(std::span(held_out_), limit).size());
  }

  std::vector<Task> Tasks(const TaskResults& results) const override {
    std::vector<Task> tasks = {{.name = {kCodesTask}, .urgent = true}};
    const bool needs_more = NeedsMore(results);
    const int groves = kFolds * CountRounds(needs_more);
    for (int grove = 0; grove < groves; ++grove) {
      tasks.push_back({.name = {kGroveTask, grove},
                       .needs = {{kCodesTask}},
                       .group = grove / kFolds,
                       .trees = TreesOf(grove),
                       .decides = grove < kFolds});
    }
    if (needs_more && settings_.fisher) fisher_.AddTasks(tasks);
    return tasks;
  }

  std::string Input(const Task& task) const override {
    if (fisher::Plan::Has(task)) return fisher_.Input(task);
    if (task.name.kind == kCodesTask) return Encode(data_.SubsetForCodes());
    return Encode(InputOf(task.name.number));
  }

  Status Check(const Task& task, std::string_view result) const override {
    if (fisher::Plan::Has(task)) return fisher_.Check(task, result);
    if (task.name.kind == kGroveTask) return ParseGrove(task.name.number, result).status();
    ASSIGN_OR_RETURN(const auto model, Decode<ChannelModel>(result, "channel model"));
    if (model.spec == settings_.spec) return OkStatus();
    return Error(Code::kInvalidArgument, "the channel model is for another size or colour");
  }

  StatusOr<PartPointer> Assemble(const TaskResults& results,
                                 TrainingReport& report) const override {
    const bool needs_more = NeedsMore(results);
    Forest::Parts parts{.class_count = classes_};
    ASSIGN_OR_RETURN(parts.channel_model,
                     Decode<ChannelModel>(results.at({kCodesTask}), "channel model"));
    ASSIGN_OR_RETURN(std::vector<GroveResult> groves,
                     ParseRounds(results, CountRounds(needs_more)));
    for (int grove = 0; grove < std::ssize(groves); ++grove) {
      (settings_.spec.IsClose(grove / kFolds) ? parts.close : parts.whole)
          .push_back(std::move(groves[grove].grove));
    }
    std::vector<OutOfFoldScore> scored = OutOfFoldScores(groves);
    report.held_out = held_out_;
    if (needs_more && settings_.fisher)
      RETURN_IF_ERROR(AddFisher(results, parts, report.held_out, scored));
    std::vector<int> class_sizes(classes_);
    for (const int label : labels_) ++class_sizes[label];
    parts.calibration = Calibration::Fit(scored, class_sizes);
    for (OutOfFoldScore& example : scored) {
      parts.calibration.Apply(example.scores);
      report.held_out_confidences.push_back(std::move(example.scores));
    }
    return std::make_shared<Forest>(std::move(parts));
  }

 private:
  int TreesOf(int grove) const { return grove_sizes_.empty() ? kMaxTrees : grove_sizes_[grove]; }

  GroveInput InputOf(int grove) const {
    const int round = grove / kFolds;
    GroveInput input{
        .data = data_.Subset({}),
        .views = SampleViews(labels_, classes_,
                             round == 0 ? settings_.views : settings_.later_views, seed_, round),
        .trees = TreesOf(grove),
        .candidates = Candidates::Draw(settings_, seed_, grove)};
    // An example is sent once, however many views it has.
    std::vector<int> sent_as(labels_.size(), -1);
    for (int& example : input.views) {
      if (sent_as[example] < 0) {
        sent_as[example] = static_cast<int>(input.data.examples.size());
        input.data.examples.emplace_back(data_.examples[example]).fold = folds_[example];
      }
      example = sent_as[example];
    }
    for (const int place : HeldOutBy(grove))
      input.held_out.push_back(data_.examples[held_out_[place]]);
    return input;
  }

  // Whether the first round is done, and did not solve the task.
  bool NeedsMore(const TaskResults& results) const {
    for (int grove = 0; grove < kFolds; ++grove) {
      if (!results.contains({kGroveTask, grove})) return false;
    }
    // A later result shows what the first round decided, which saves parsing that round again.
    if (results.contains({fisher::kCodebooksTask})) return true;
    const auto groves = ParseRounds(results, 1);
    return groves.ok() && !IsSolved(OutOfFoldScores(*groves));
  }

  int CountRounds(bool needs_more) const {
    if (!grove_sizes_.empty()) return static_cast<int>(grove_sizes_.size()) / kFolds;
    return needs_more ? settings_.max_rounds : 1;
  }

  // Keeps the held-out examples that the Fisher classifier scored too, with their blended scores.
  Status AddFisher(const TaskResults& results, Forest::Parts& parts, std::vector<int>& held_out,
                   std::vector<OutOfFoldScore>& scored) const {
    std::vector<std::vector<float>> by_example;
    ASSIGN_OR_RETURN(parts.fisher, fisher_.Assemble(results, by_example));
    std::vector<OutOfFoldScore> by_groves;
    std::vector<OutOfFoldScore> by_fisher;
    held_out.clear();
    for (size_t i = 0; i < held_out_.size(); ++i) {
      if (by_example[held_out_[i]].empty()) continue;
      held_out.push_back(held_out_[i]);
      by_fisher.push_back({scored[i].label, std::move(by_example[held_out_[i]])});
      by_groves.push_back(std::move(scored[i]));
    }
    parts.blend = FitBlend(by_groves, by_fisher);
    scored = Blended(parts.blend, by_groves, std::move(by_fisher));
    return OkStatus();
  }

  // The places in held_out_ of the examples that a grove scores.
  std::vector<int> HeldOutBy(int grove) const {
    std::vector<int> places;
    for (int place = 0; place < std::ssize(held_out_); ++place) {
      if (folds_[held_out_[place]] == grove % kFolds) places.push_back(place);
    }
    return places;
  }

  StatusOr<GroveResult> ParseGrove(int grove, std::string_view bytes) const {
    ASSIGN_OR_RETURN(auto result, Decode<GroveResult>(bytes, "result", settings_.spec, classes_));
    if (std::ssize(result.grove.trees) == TreesOf(grove) &&
        result.held_out_scores.size() == HeldOutBy(grove).size() * classes_) {
      return result;
    }
    return Error(Code::kInvalidArgument, "the result has the wrong number of trees or scores");
  }

  StatusOr<std::vector<GroveResult>> ParseRounds(const TaskResults& results, int rounds) const {
    std::vector<GroveResult> groves;
    for (int grove = 0; grove < rounds * kFolds; ++grove) {
      ASSIGN_OR_RETURN(groves.emplace_back(), ParseGrove(grove, results.at({kGroveTask, grove})));
    }
    return groves;
  }

  // One for each of held_out_, averaged over the rounds.
  std::vector<OutOfFoldScore> OutOfFoldScores(std::span<const GroveResult> groves) const {
    const int rounds = static_cast<int>(groves.size()) / kFolds;
    std::vector<OutOfFoldScore> scored;
    scored.reserve(held_out_.size());
    for (const int i : held_out_) scored.push_back({labels_[i], std::vector<float>(classes_)});
    for (int grove = 0; grove < rounds * kFolds; ++grove) {
      auto next = groves[grove].held_out_scores.begin();
      for (const int place : HeldOutBy(grove)) {
        for (float& score : scored[place].scores) score += *next++ / static_cast<float>(rounds);
      }
    }
    return scored;
  }

  const Dataset& data_;
  const int classes_ = data_.summary.classes;
  const uint64_t seed_ = data_.options.seed;
  const Settings settings_ = Settings::For(data_.summary);
  const std::vector<int> labels_ = data_.Labels();
  const std::vector<int> folds_ = AssignFolds(labels_, classes_, seed_, data_.Groups());
  const fisher::Plan fisher_{data_};
  std::vector<int> grove_sizes_;  // Empty unless the number of trees is given.
  std::vector<int> held_out_;  // The examples that calibrate the model and estimate its accuracy.
};

int CountTrees(int asked, bool is_extension) {
  // Groves have equal votes, so adding small ones would make a model worse.
  return is_extension ? RoundsFor(std::max(asked, 1)) * kTreesPerRound : asked;
}

PartPointer ReadForest(ByteReader& reader, uint32_t version, int class_count) {
  return std::make_shared<Forest>(Forest::Read(reader, version, class_count));
}

Status ValidateOptions(const Dataset& data) {
  if (data.options.trees == 0 || data.options.trees >= kFolds) return OkStatus();
  return Error(Code::kInvalidArgument, "options.trees must be at least {} for the anchored forest",
               kFolds);
}

}  // namespace

Learner MakeLearner() {
  return {.name = Forest::kTag,
          .preset = kPreset,
          .count_trees = CountTrees,
          .validate = ValidateOptions,
          .plan = MakePlan<AnchoredPlan>,
          .task_kinds = {{kCodesTask, FitCodes},
                         {kGroveTask, TrainGrove},
                         {fisher::kCodebooksTask, fisher::FitCodebooks},
                         {fisher::kRidgeTask, fisher::FitPool}},
          .read_part = ReadForest,
          .part_version = Forest::kVersion};
}

}  // namespace bocage::anchored
