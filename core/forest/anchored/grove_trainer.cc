#include "core/forest/anchored/grove_trainer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/forest/anchored/anchor_samples.h"
#include "core/forest/anchored/grower.h"

namespace bocage::anchored {

void GroveResult::Write(ByteWriter& writer) const {
  grove.Write(writer);
  writer.PutVector(held_out_scores);
}

GroveResult GroveResult::Read(ByteReader& reader, const Optics& optics, int class_count) {
  GroveResult result{Grove::Read(reader, optics, class_count), reader.GetVector<float>()};
  for (const float score : result.held_out_scores) reader.Require(std::isfinite(score));
  return result;
}

const PooledView& GroveTrainer::Pooled(const TrainingView& view) {
  pooled_.Load(settings_.optics, view.channels);
  return pooled_;
}

void GroveTrainer::Grow(const Candidates& candidates, int trees, std::vector<TrainingView> views,
                        int lessons) {
  constexpr int kViewsPerLeaf = 4;
  Random random = RandomFor(Purpose::kAnchors);
  views.resize(random.Choose(std::span(views), kViewsPerLeaf * settings_.leaves).size());
  grove_.dictionary = MakeDictionary(
      candidates, [&](int i) -> const PooledView& { return Pooled(views[i % views.size()]); },
      RandomFor(Purpose::kThresholds));

  std::ranges::stable_sort(views, {}, &TrainingView::label);
  AnchorSamples samples;
  for (const TrainingView& view : views) {
    samples.Add(grove_.dictionary, Pooled(view), settings_.optics.side, view.hidden, view.label,
                random);
  }
  // Few trees may ask about brightness and colour: shortcuts that fail on new objects of a known
  // kind.
  for (int tree = 0; tree < trees; ++tree) {
    const TreeRecipe recipe = {
        .most_leaves = settings_.leaves, .asks_tone = tree % 8 == 1, .asks_place = tree % 3 == 0};
    grove_.trees.push_back(GrowTree(samples, recipe, RandomFor(Purpose::kTree, tree)));
  }
  refit_ =
      std::make_unique<Refit>(grove_, class_count_, lessons, settings_, RandomFor(Purpose::kRefit));
}

void GroveTrainer::Learn(const TrainingView& view) {
  refit_->Add(walker_.Walk(grove_, Pooled(view)), view.label);
}

Grove GroveTrainer::Finish() && {
  std::exchange(refit_, nullptr)->Finish(grove_);
  return std::move(grove_);
}

}  // namespace bocage::anchored
