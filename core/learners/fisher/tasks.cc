#include "core/learners/fisher/tasks.h"

#include <algorithm>
#include <utility>

#include "core/learners/fisher/codebook_fitter.h"
#include "core/learners/fisher/regression.h"
#include "core/learners/fisher/views.h"

namespace bocage::fisher {
namespace {

// Held in a worker's cache of inputs, which has room for two. So it fits no more pools at once.
struct PoolMemory {};

NoveltyDetector FitNovelty(const Dataset& data, const Rows& rows, const Plane& held_out) {
  const int classes = data.summary.classes;
  std::vector<int> class_sizes(classes);
  for (const Example& example : data.examples) ++class_sizes[example.label];
  std::vector<NoveltyDetector::Example> examples;
  for (int row = 0; row < rows.count(); row += rows.views) {
    const int label = rows.labels[row];
    examples.push_back(
        {rows.Vector(row),
         label,
         rows.groups[row],
         {held_out.Row(row), static_cast<size_t>(class_sizes[label] > 1 ? classes : 0)}});
  }
  return NoveltyDetector::Fit(examples, classes);
}

}  // namespace

StatusOr<std::string> FitCodebooks(const TaskContext& task) {
  constexpr int kPatches = 12'000;  // For each family.
  ASSIGN_OR_RETURN(const auto data, Decode<Dataset>(task.input, "task"));
  std::vector<CodebookFitter> fitters(kFamilies.begin(), kFamilies.end());
  Encoder encoder{.colour = data.summary.colour};
  CellPyramid pyramid;
  Random random(data.options.seed, Purpose::kCodebook);
  RETURN_IF_ERROR(task.ForEachPicture(data.examples, [&](int, const Picture& picture, bool) {
    MakeCells(picture, encoder.colour, pyramid);
    for (CodebookFitter& fitter : fitters)
      fitter.Sample(pyramid, kPatches / static_cast<int>(data.examples.size()) + 1, random);
  }));
  for (int i = 0; i < kFamilyCount; ++i) encoder.codebooks[i] = fitters[i].Fit(random);
  return Encode(encoder);
}

StatusOr<std::string> FitPool(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto encoder, Decode<Encoder>(task.needed_results.at(0), "codebooks"));
  ASSIGN_OR_RETURN(const auto data, Decode<Dataset>(task.input, "task"));
  const auto memory = task.Shared<PoolMemory>();
  const std::vector<int> groups = data.Groups();
  Rows rows{.views = CountViews(data), .class_count = data.summary.classes};
  rows.vectors.resize(data.examples.size() * rows.views * kVectorSize);
  RETURN_IF_ERROR(task.ForEachPicture(data.examples, [&](int i, const Picture& picture, bool) {
    for (int view = 0; view < rows.views; ++view) {
      const auto row = static_cast<uint64_t>(rows.count());
      const Random random(data.options.seed, Purpose::kRidgeView, {row});
      int16_t* vector = &rows.vectors[row * kVectorSize];
      view == 0 ? encoder.Describe(picture, vector)
                : encoder.Describe(DrawView(picture, data, view, random), vector);
      rows.labels.push_back(data.examples[i].label);
      rows.groups.push_back(groups[i]);
    }
  }));
  ASSIGN_OR_RETURN(Regression fit, Regress(rows, [&] { return task.CheckCancelled(); }));
  PoolResult result{.weights = std::move(fit.weights)};
  for (int row = 0; row < rows.count(); row += rows.views) {
    for (const float score : std::span(fit.held_out.Row(row), rows.class_count)) {
      result.held_out_scores.push_back(
          std::clamp(score, -PoolResult::kMaxScore, PoolResult::kMaxScore));
    }
  }
  if (task.name.number == 0) result.novelty.push_back(FitNovelty(data, rows, fit.held_out));
  return Encode(result);
}

}  // namespace bocage::fisher
