#include "core/learners/anchored/tasks.h"

#include <algorithm>
#include <utility>

#include "core/learners/anchored/augmenter.h"
#include "core/learners/anchored/grove_trainer.h"
#include "core/learners/anchored/scorer.h"

namespace bocage::anchored {
namespace {

// What a round's groves share: its occluders, and its first chunk of views.
struct SharedViews {
  SharedViews(int count, int channel_count)
      : channels(std::make_unique_for_overwrite<Density[]>(count * channel_count)),
        views(count),
        drawing(count, /*chunk_size=*/std::max(250, count / 10)) {}

  std::unique_ptr<Density[]> channels;
  std::vector<TrainingView> views;
  SharedWork drawing;
  const int occluder_count = views.size() > 2000 ? 256 : 64;
  std::vector<WarpSource> occluders = std::vector<WarpSource>(occluder_count);
  SharedWork fetching_occluders{occluder_count, /*chunk_size=*/64};
};

class GroveTask {
 public:
  GroveTask(const TaskContext& task, const GroveInput& input, const ChannelModel& model)
      : task_(task), input_(input), model_(model) {}

  StatusOr<std::string> Run() {
    RETURN_IF_ERROR(PrepareSharedViews());
    GroveResult result;
    ASSIGN_OR_RETURN(result.grove, Train());
    ASSIGN_OR_RETURN(result.held_out_scores, ScoreHeldOut(result.grove));
    return Encode(result);
  }

 private:
  Status PrepareSharedViews() {
    const int count = static_cast<int>(shared_->views.size());
    RETURN_IF_ERROR(shared_->fetching_occluders.Join([&](int first, int occluders) {
      std::vector<int> indices = TaskContext::Range(first, occluders);
      for (int& index : indices) index = index * count / shared_->occluder_count;
      return task_.ForEachPicture(data_.examples, indices, [&](int, const Picture& picture, bool) {
        shared_->occluders[first++].Assign(picture);
      });
    }));
    const auto draw = [&](int i, const Picture& picture, bool is_new) {
      shared_->views[i] = DrawView(i, picture, is_new, &shared_->channels[i * channel_count_]);
    };
    return task_.ForEachPicture(shared_->drawing, data_.examples, draw);
  }

  TrainingView DrawView(int index, const Picture& picture, bool is_new, Density* channels) {
    if (is_new) source_.Assign(picture);
    const Random random(data_.options.seed, Purpose::kView,
                        {static_cast<uint64_t>(round_), static_cast<uint64_t>(index)});
    const auto [occluded, is_outlier] = augmenter_.Draw(source_, random, view_);
    extractor_.Extract(model_, view_, channels);
    return {channels, occluded, is_outlier ? data_.summary.classes : data_.examples[index].label};
  }

  StatusOr<Grove> Train() {
    std::vector<TrainingView> shared;
    std::vector<int> others;
    for (int i = 0; i < std::ssize(data_.examples); ++i) {
      if (data_.examples[i].fold == task_.name.number % kFolds) continue;
      i < kChunkViews ? shared.push_back(shared_->views[i]) : others.push_back(i);
    }
    // Groups that span classes may leave a fold nothing to learn from.
    if (shared.empty()) shared = shared_->views;
    GroveTrainer trainer(settings_, data_.summary.classes, data_.options.seed, task_.name.number);
    trainer.Grow(input_.candidates, input_.trees, shared,
                 static_cast<int>(shared.size() + others.size()));
    for (const TrainingView& view : shared) trainer.Learn(view);
    std::vector<Density> channels(channel_count_);
    const auto learn = [&](int i, const Picture& picture, bool is_new) {
      trainer.Learn(DrawView(i, picture, is_new, channels.data()));
    };
    RETURN_IF_ERROR(task_.ForEachPicture(data_.examples, others, learn));
    return std::move(trainer).Finish();
  }

  StatusOr<std::vector<float>> ScoreHeldOut(const Grove& grove) {
    const int classes = data_.summary.classes;
    std::vector<float> scores(input_.held_out.size() * classes);
    Scorer scorer;
    RETURN_IF_ERROR(task_.ForEachPicture(input_.held_out, [&](int i, const Picture& picture, bool) {
      source_.Assign(picture);
      scorer.AddScores(model_, source_, {&grove, 1}, model_.spec.IsClose(round_),
                       std::span(scores).subspan(i * classes, classes));
    }));
    return scores;
  }

  const TaskContext& task_;
  const GroveInput& input_;
  const ChannelModel& model_;
  const Dataset data_ = input_.data.Subset(input_.views);  // An example for each view.
  const int round_ = task_.name.number / kFolds;
  const Settings settings_ = Settings::For(data_.summary);
  const int channel_count_ = channel::Count(model_.spec);
  const std::shared_ptr<SharedViews> shared_ = task_.Shared<SharedViews>(
      std::min(kChunkViews, static_cast<int>(data_.examples.size())), channel_count_);
  const Augmenter augmenter_{
      settings_,
      {.mirror = data_.options.ignore_mirroring, .rotation = data_.options.ignore_rotation},
      round_,
      shared_->occluders};
  WarpSource source_;
  View view_;
  ChannelExtractor extractor_;
};

}  // namespace

GroveInput GroveInput::Read(ByteReader& reader, const InputSpec& spec) {
  GroveInput input = {Dataset::Read(reader), reader.GetVector<int32_t>(), reader.Get<int32_t>(),
                      Candidates::Read(reader, spec), reader.GetVector<Example>()};
  for (const int index : input.views)
    reader.Require(index >= 0 && index < std::ssize(input.data.examples));
  return input;
}

StatusOr<std::string> FitCodes(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto data, Decode<Dataset>(task.input, "task"));
  const InputSpec spec = Settings::For(data.summary).spec;
  std::vector<Picture> greys;
  View view;
  RETURN_IF_ERROR(task.ForEachPicture(data.examples, [&](int, const Picture& picture, bool) {
    view.Draw(spec, WarpSource(picture), Affine());
    greys.push_back(view.grey);
  }));
  return Encode(ChannelModel::Fit(spec, std::move(greys), data.options.seed));
}

StatusOr<std::string> TrainGrove(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto model,
                   Decode<ChannelModel>(task.needed_results.at(0), "channel model"));
  ASSIGN_OR_RETURN(const auto input, Decode<GroveInput>(task.input, "task", model.spec));
  return GroveTask(task, input, model).Run();
}

}  // namespace bocage::anchored
