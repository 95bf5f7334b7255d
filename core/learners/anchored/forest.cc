#include "core/learners/anchored/forest.h"

#include <algorithm>
#include <utility>

#include "core/learners/anchored/scorer.h"

namespace bocage::anchored {
namespace {

constexpr float kClearMargin = 0.5F;
// Groves seldom favour another class by more than this, when the Fisher classifier is sure.
constexpr float kLargestUsualDissent = 0.3F;

// Reused from one picture to the next.
thread_local WarpSource thread_source;
thread_local Scorer thread_scorer;

}  // namespace

bool Blend::NeedsGroves(std::span<const float> fisher_scores) const {
  return (1 - grove_share) * Margin(fisher_scores, ArgMax(fisher_scores)) <
         grove_share * kLargestUsualDissent;
}

void Blend::Mix(std::span<const float> grove_scores, std::span<float> fisher_scores) const {
  for (size_t i = 0; i < grove_scores.size(); ++i)
    fisher_scores[i] += grove_share * (grove_scores[i] - fisher_scores[i]);
}

Forest Forest::Read(ByteReader& reader, uint32_t version, int class_count) {
  Parts parts{.class_count = class_count, .channel_model = ChannelModel::Read(reader)};
  parts.whole = reader.GetList<Grove>(parts.channel_model.spec, class_count);
  parts.close = reader.GetList<Grove>(parts.channel_model.spec, class_count);
  reader.Require(!parts.whole.empty());
  parts.calibration = Calibration::Read(reader, class_count);
  if (version >= 2) {
    parts.fisher = fisher::Classifier::Read(reader, class_count);
    parts.blend.grove_share = reader.Get<float>();
    reader.Require(parts.blend.grove_share >= 0 && parts.blend.grove_share <= 1);
  }
  return Forest(std::move(parts));
}

void Forest::Write(ByteWriter& writer) const {
  writer.Put(parts_.channel_model, parts_.whole, parts_.close, parts_.calibration);
  if (parts_.fisher) writer.Put(*parts_.fisher, parts_.blend.grove_share);
}

int Forest::tree_count() const {
  size_t trees = 0;
  for (const Grove& grove : parts_.whole) trees += grove.trees.size();
  for (const Grove& grove : parts_.close) trees += grove.trees.size();
  return static_cast<int>(trees);
}

std::vector<float> Forest::GroveScores(const Picture& picture) const {
  thread_source.Assign(picture);
  std::vector<float> scores(parts_.class_count);
  thread_scorer.AddScores(parts_.channel_model, thread_source, parts_.whole, /*close=*/false,
                          scores);
  auto groves_run = static_cast<float>(parts_.whole.size());
  if (!parts_.close.empty() && Margin(scores, ArgMax(scores)) < kClearMargin * groves_run) {
    thread_scorer.AddScores(parts_.channel_model, thread_source, parts_.close, /*close=*/true,
                            scores);
    groves_run += static_cast<float>(parts_.close.size());
  }
  for (float& score : scores) score /= groves_run;
  return scores;
}

Prediction Forest::Classify(const Picture& picture) const {
  auto [scores, familiarity] = parts_.fisher ? parts_.fisher->Classify(picture)
                                             : fisher::Answer{.scores = GroveScores(picture)};
  if (parts_.fisher && parts_.blend.NeedsGroves(scores))
    parts_.blend.Mix(GroveScores(picture), scores);
  const float of_top_score = parts_.calibration.Apply(scores);
  return {.confidences = std::move(scores),
          .familiarity = IsBlank(picture) ? 0 : familiarity.value_or(of_top_score)};
}

Embedding Forest::Embed(const Picture& picture) const {
  thread_source.Assign(picture);
  std::vector<float> scores(parts_.class_count);
  Sketch leaves;
  thread_scorer.AddScores(parts_.channel_model, thread_source, parts_.whole, /*close=*/false,
                          scores, &leaves);
  if (!parts_.fisher) return Embedding::Of(leaves, scores);
  for (float& score : scores) score /= static_cast<float>(parts_.whole.size());
  std::vector<float> blended = parts_.fisher->Classify(picture).scores;
  parts_.blend.Mix(scores, blended);
  return Embedding::Of(leaves, blended);
}

Evidence Forest::Explain(const Picture& picture, int label) const {
  thread_source.Assign(picture);
  std::vector<float> votes = thread_scorer.Votes(parts_.channel_model, thread_source, parts_.whole,
                                                 parts_.class_count, label);
  if (parts_.fisher) {
    for (float& vote : votes) vote /= static_cast<float>(parts_.whole.size());
    const std::vector<float> of_groves =
        std::exchange(votes, parts_.fisher->Votes(picture, label, kGridSide));
    parts_.blend.Mix(of_groves, votes);
  }
  const float most = std::max(std::ranges::max(votes), 1e-20F);
  Evidence evidence{.votes = Picture(kGridSide, kGridSide)};
  std::ranges::transform(votes, evidence.votes.pixels.begin(), [most](float vote) {
    return static_cast<uint8_t>(255 * std::max(0.0F, vote / most));
  });
  return evidence;
}

}  // namespace bocage::anchored
