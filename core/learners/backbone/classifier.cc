#include "core/learners/backbone/classifier.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/image/resize.h"

namespace bocage::backbone {
namespace {

// The forest tells strangers less well than a backbone, so its word is taken only with a margin.
constexpr float kMinFamiliarityToSkip = 0.7F;

}  // namespace

float Likeness(std::span<float> cosines) {
  constexpr size_t kNeighbours = 3;
  const std::span<float> nearest = cosines.first(std::min(kNeighbours, cosines.size()));
  std::ranges::partial_sort(cosines, cosines.begin() + std::ssize(nearest), std::greater());
  return std::accumulate(nearest.begin(), nearest.end(), 0.0F) /
         static_cast<float>(std::max<size_t>(1, nearest.size()));
}

Classifier Classifier::Read(ByteReader& reader, int class_count) {
  Parts parts{std::string(reader.GetString()), KernelRidge::Read(reader, class_count),
              RejectThreshold::Read(reader), Fusion::Read(reader, class_count)};
  reader.Require(!parts.backbone.empty());
  return Classifier(std::move(parts));
}

void Classifier::Write(ByteWriter& writer) const {
  writer.PutString(parts_.backbone);
  writer.Put(parts_.ridge, parts_.reject, parts_.fusion);
}

bool Classifier::IsNeeded(const Prediction& by_forest) const {
  const bool is_blank = by_forest.familiarity == 0;
  return !is_blank && (by_forest.familiarity < kMinFamiliarityToSkip ||
                       !parts_.fusion.IsSure(by_forest.confidences));
}

StatusOr<Prediction> Classifier::Join(const Prediction& by_forest, const FeatureMap& map) const {
  const PooledVector vector = PooledVector::Of(map.Pool());
  if (std::ssize(vector.values) != parts_.ridge.vector_size())
    return Error(Code::kDataLoss, "the model does not fit its backbone");
  std::vector<float> cosines = parts_.ridge.Cosines(vector);
  std::vector<float> scores = parts_.ridge.Scores(cosines);
  return Prediction{parts_.fusion.Join(by_forest.confidences, std::move(scores)),
                    parts_.reject.FamiliarityOf(Likeness(cosines)).value_or(by_forest.familiarity)};
}

// As in Selvaraju and others' Grad-CAM: how far each cell lies along the gradient.
void Classifier::Explain(const FeatureMap& map, int label, Evidence& evidence) const {
  if (map.columns * map.rows == 1 || evidence.votes.pixels.empty()) return;
  const std::vector<float> gradient =
      parts_.ridge.Gradient(parts_.ridge.Cosines(PooledVector::Of(map.Pool())), label);
  std::vector<float> votes(static_cast<size_t>(map.columns) * map.rows);
  for (int i = 0; i < std::ssize(votes); ++i) {
    const std::span<const float> cell = map.Cell(i % map.columns, i / map.columns);
    votes[i] = std::inner_product(cell.begin(), cell.end(), gradient.begin(), 0.0F);
  }
  const float mean =
      std::accumulate(votes.begin(), votes.end(), 0.0F) / static_cast<float>(votes.size());
  const float range = std::max(std::ranges::max(votes) - mean, 1e-20F);
  Picture heat(map.columns, map.rows);
  std::ranges::transform(votes, heat.pixels.begin(), [&](float vote) {
    return static_cast<uint8_t>(255 * std::clamp((vote - mean) / range, 0.0F, 1.0F));
  });
  heat = Resize(heat, evidence.votes.width, evidence.votes.height);

  const float share = parts_.fusion.forest_share();
  std::vector<float> mixed(heat.pixels.size());
  std::ranges::transform(evidence.votes.pixels, heat.pixels, mixed.begin(),
                         [share](float by_forest, float by_backbone) {
                           return share * by_forest + (1 - share) * by_backbone;
                         });
  const float most = std::max(std::ranges::max(mixed), 1.0F);
  std::ranges::transform(mixed, evidence.votes.pixels.begin(),
                         [most](float vote) { return static_cast<uint8_t>(255 * vote / most); });
}

}  // namespace bocage::backbone
