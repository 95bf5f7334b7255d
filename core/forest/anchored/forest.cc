#include "core/forest/anchored/forest.h"

#include <algorithm>
#include <utility>

#include "core/forest/anchored/scorer.h"

namespace bocage::anchored {
namespace {

constexpr float kClearMargin = 0.5F;

struct Workspace {
  Source source;
  Scorer scorer;
};

Workspace& ThisThreadsWorkspace() {
  thread_local Workspace workspace;
  return workspace;
}

}  // namespace

Forest Forest::Read(ByteReader& reader, int class_count) {
  Parts parts{.class_count = class_count, .lens = Lens::Read(reader)};
  for (std::vector<Grove>* groves : {&parts.whole, &parts.close}) {
    for (uint32_t left = reader.GetCount(1); left > 0 && reader.ok(); --left) {
      groves->push_back(Grove::Read(reader, parts.lens.optics, class_count));
    }
  }
  reader.Require(!parts.whole.empty());
  parts.calibration = Calibration::Read(reader, class_count);
  return Forest(std::move(parts));
}

void Forest::Write(ByteWriter& writer) const {
  parts_.lens.Write(writer);
  for (const std::vector<Grove>* groves : {&parts_.whole, &parts_.close}) {
    writer.Put(static_cast<uint32_t>(groves->size()));
    for (const Grove& grove : *groves) grove.Write(writer);
  }
  parts_.calibration.Write(writer);
}

int Forest::tree_count() const {
  size_t trees = 0;
  for (const Grove& grove : parts_.whole) trees += grove.trees.size();
  for (const Grove& grove : parts_.close) trees += grove.trees.size();
  return static_cast<int>(trees);
}

Verdict Forest::Classify(const Picture& picture) const {
  auto& [source, scorer] = ThisThreadsWorkspace();
  source.Assign(picture);
  std::vector<float> scores(parts_.class_count);
  scorer.AddScores(parts_.lens, source, parts_.whole, /*close=*/false, scores);
  auto asked = static_cast<float>(parts_.whole.size());
  if (!parts_.close.empty() && Margin(scores, Winner(scores)) < kClearMargin * asked) {
    scorer.AddScores(parts_.lens, source, parts_.close, /*close=*/true, scores);
    asked += static_cast<float>(parts_.close.size());
  }
  for (float& score : scores) score /= asked;
  const bool unknown = parts_.calibration.Apply(scores) || IsBlank(picture);
  return {.confidences = std::move(scores), .unknown = unknown};
}

Embedding Forest::Embed(const Picture& picture) const {
  auto& [source, scorer] = ThisThreadsWorkspace();
  source.Assign(picture);
  std::vector<float> scores(parts_.class_count);
  Sketch leaves;
  scorer.AddScores(parts_.lens, source, parts_.whole, /*close=*/false, scores, &leaves);
  return Embedding::Of(leaves, scores);
}

Evidence Forest::Explain(const Picture& picture, int label) const {
  auto& [source, scorer] = ThisThreadsWorkspace();
  source.Assign(picture);
  const std::vector<float> votes =
      scorer.Votes(parts_.lens, source, parts_.whole, parts_.class_count, label);
  const float most = std::max(std::ranges::max(votes), 1e-20F);
  Evidence evidence{.votes = Picture(kGridSide, kGridSide)};
  std::ranges::transform(votes, evidence.votes.pixels.begin(), [most](float vote) {
    return static_cast<uint8_t>(255 * std::max(0.0F, vote / most));
  });
  return evidence;
}

}  // namespace bocage::anchored
