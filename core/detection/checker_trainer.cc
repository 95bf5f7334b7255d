#include "core/detection/checker_trainer.h"

#include <cmath>
#include <utility>

#include "core/detection/sizes.h"
#include "core/forest/anchored/calibration.h"
#include "core/forest/anchored/grove_trainer.h"

namespace bocage::detection {
namespace {

using Lessons = std::vector<const Lesson*>;

anchored::Grove GrowGrove(const anchored::Optics& optics, const anchored::Candidates& candidates,
                          const Lessons& lessons, int class_count, uint64_t seed, int number) {
  std::vector<anchored::TrainingView> views;
  views.reserve(lessons.size());
  for (const Lesson* lesson : lessons)
    views.push_back({lesson->channels.data(), {}, lesson->label});
  anchored::GroveTrainer trainer(CheckerSettings(optics), class_count, seed, number);
  trainer.Grow(candidates, anchored::kMostTrees, views, static_cast<int>(views.size()));
  for (const anchored::TrainingView& view : views) trainer.Learn(view);
  return std::move(trainer).Finish();
}

// By least squares, as the grove's own weights were.
Weights FitCorrections(const anchored::Optics& optics, const anchored::Grove& grove,
                       const Lessons& objects) {
  constexpr size_t kEpochs = 2;
  constexpr size_t kWidth = std::tuple_size_v<Correction>;
  const float first_rate = 1.3F / static_cast<float>(grove.trees.size() * anchored::kCells);
  const size_t steps = kEpochs * objects.size();
  std::vector<float> weights(grove.CountLeaves() * kWidth);
  std::vector<float> roots;
  anchored::PooledView view;
  anchored::Walker walker;
  for (size_t step = 0; step < steps; ++step) {
    const Lesson& lesson = *objects[step % objects.size()];
    view.Load(optics, lesson.channels.data());
    const std::span<const anchored::Hit> hits = walker.Walk(grove, view);
    roots.resize(hits.size());
    Correction miss = lesson.correction;
    for (size_t i = 0; i < hits.size(); ++i) {
      roots[i] = std::sqrt(static_cast<float>(hits[i].anchors()));
      for (size_t k = 0; k < kWidth; ++k)
        miss[k] -= roots[i] * weights[hits[i].leaf() * kWidth + k];
    }
    for (float& part : miss)
      part *= first_rate * static_cast<float>(steps - step) / static_cast<float>(steps);
    for (size_t i = 0; i < hits.size(); ++i) {
      for (size_t k = 0; k < kWidth; ++k)
        weights[hits[i].leaf() * kWidth + k] += roots[i] * miss[k];
    }
  }
  return Weights::Round(weights);
}

std::vector<Trial> Try(const anchored::Optics& optics, const Checker& checker,
                       const Lessons& held_out, int class_count) {
  std::vector<Trial> trials;
  anchored::PooledView view;
  anchored::Walker walker;
  for (const Lesson* lesson : held_out) {
    if (lesson->support == 0) continue;
    view.Load(optics, lesson->channels.data());
    std::vector<float> scores(class_count);
    Correction unused{};
    checker.Judge(view, walker, scores, unused);
    const int answer = anchored::Winner(scores);
    using enum Trial::Outcome;
    const Trial::Outcome if_wrong = lesson->label == class_count ? kFalseAlarm : kMisnamed;
    trials.push_back(
        {Merit(scores[answer], lesson->support), answer == lesson->label ? kRight : if_wrong});
  }
  return trials;
}

}  // namespace

void CheckerResult::Write(ByteWriter& writer) const {
  checker.Write(writer);
  writer.Put(static_cast<uint32_t>(trials.size()));
  for (const auto [merit, outcome] : trials) {
    writer.Put(merit);
    writer.Put(outcome);
  }
}

CheckerResult CheckerResult::Read(ByteReader& reader, const anchored::Optics& optics,
                                  int class_count) {
  CheckerResult result{.checker = Checker::Read(reader, optics, class_count)};
  result.trials.resize(reader.GetCount(sizeof(float) + sizeof(Trial::Outcome)));
  for (Trial& trial : result.trials) {
    trial = {reader.Get<float>(), reader.Get<Trial::Outcome>()};
    reader.Require(std::isfinite(trial.merit) && trial.outcome <= Trial::Outcome::kFalseAlarm);
  }
  return result;
}

CheckerResult TrainChecker(const anchored::Optics& optics, const anchored::Candidates& candidates,
                           std::span<const std::vector<Lesson>> scenes, int class_count,
                           uint64_t seed, int number) {
  Lessons lessons;
  Lessons held_out;
  for (int scene = 0; scene < std::ssize(scenes); ++scene) {
    const bool is_held_out = scene % anchored::kFolds == number % anchored::kFolds;
    for (const Lesson& lesson : scenes[scene])
      (is_held_out ? held_out : lessons).push_back(&lesson);
  }
  CheckerResult result;
  result.checker.grove =
      GrowGrove(optics, candidates, lessons, class_count, seed, kFirstCheckerNumber + number);
  std::erase_if(lessons, [&](const Lesson* lesson) { return lesson->label == class_count; });
  result.checker.corrections = FitCorrections(optics, result.checker.grove, lessons);
  result.trials = Try(optics, result.checker, held_out, class_count);
  return result;
}

}  // namespace bocage::detection
