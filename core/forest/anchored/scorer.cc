#include "core/forest/anchored/scorer.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace bocage::anchored {

void Scorer::Look(const Lens& lens, const Source& source, const Pose& pose) {
  view_.Draw(lens.optics, source, pose);
  describer_.Describe(lens, view_, pooled_.channels());
  pooled_.Pool(lens.optics);
}

void Scorer::AddScores(const Lens& lens, const Source& source, std::span<const Grove> groves,
                       bool close, std::span<float> scores, Sketch* leaves) {
  constexpr double kShift = (1 - kCloseZoom) / 2;
  const int looks = close ? 4 : 1;
  for (int look = 0; look < looks; ++look) {
    Look(lens, source,
         close ? Pose::Window(kCloseZoom, look % 2 == 0 ? -kShift : kShift,
                              look < 2 ? -kShift : kShift)
               : Pose());
    for (size_t i = 0; i < groves.size(); ++i) {
      const std::span<const Hit> hits = walker_.Walk(groves[i], pooled_);
      anchored::AddScores(groves[i], hits, 1 / static_cast<float>(looks), scores);
      if (leaves == nullptr) continue;
      for (const Hit hit : hits)
        leaves->Add(i << 32 | hit.leaf(), std::sqrt(static_cast<float>(hit.anchors())));
    }
  }
}

std::vector<float> Scorer::Votes(const Lens& lens, const Source& source,
                                 std::span<const Grove> groves, int class_count, int label) {
  Look(lens, source, Pose());
  std::vector<float> votes(kCells);
  for (const Grove& grove : groves) {
    walker_.Walk(grove, pooled_);
    const int8_t* weights = grove.weights.data();
    for (const Tree& tree : grove.trees) {
      for (const AnchorSet& leaf : walker_.LeavesOf(tree)) {
        const std::span<const int8_t> of_leaf(std::exchange(weights, weights + class_count),
                                              class_count);
        const int anchors = leaf.Count();
        if (anchors == 0) continue;
        const double lead =
            of_leaf[label] - std::accumulate(of_leaf.begin(), of_leaf.end(), 0.0) / class_count;
        const auto each = static_cast<float>(grove.weight_unit * lead / std::sqrt(anchors));
        for (int anchor = 0; anchor < kCells; ++anchor)
          votes[anchor] += leaf.Contains(anchor) ? each : 0;
      }
    }
  }
  return votes;
}

}  // namespace bocage::anchored
