#include "core/detection/checker.h"

#include <algorithm>

namespace bocage::detection {

Frame WindowOn(const Frame& frame) {
  constexpr float kMargin = 1.05F;
  const float least = frame.longer_side() / 4;
  return {frame.x, frame.y, kMargin * std::max(frame.width, least),
          kMargin * std::max(frame.height, least)};
}

Correction CorrectionFrom(const Frame& frame, const Frame& right) {
  const Frame window = WindowOn(frame);
  return {(right.x - frame.x) / window.width, (right.y - frame.y) / window.height,
          (right.width - frame.width) / window.width,
          (right.height - frame.height) / window.height};
}

Frame Corrected(const Frame& frame, const Correction& correction) {
  const Frame window = WindowOn(frame);
  const auto share = [&](int i) { return std::clamp(correction[i], -0.5F, 0.5F); };
  return {frame.x + share(0) * window.width, frame.y + share(1) * window.height,
          std::max(frame.width / 2, frame.width + share(2) * window.width),
          std::max(frame.height / 2, frame.height + share(3) * window.height)};
}

void Checker::Judge(const anchored::PooledView& view, anchored::Walker& walker,
                    std::span<float> scores, Correction& correction) const {
  const std::span<const anchored::Hit> hits = walker.Walk(grove, view);
  anchored::AddScores(grove, hits, 1, scores);
  anchored::AddScores(corrections.steps, corrections.unit, hits, correction);
}

void Checker::Write(ByteWriter& writer) const {
  grove.Write(writer);
  corrections.Write(writer);
}

Checker Checker::Read(ByteReader& reader, const anchored::Optics& optics, int class_count) {
  Checker checker{.grove = anchored::Grove::Read(reader, optics, class_count)};
  checker.corrections =
      Weights::Read(reader, int{std::tuple_size_v<Correction>} * checker.grove.CountLeaves());
  return checker;
}

}  // namespace bocage::detection
