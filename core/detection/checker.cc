#include "core/detection/checker.h"

#include <algorithm>

namespace bocage::detection {

Frame WindowOn(const Frame& frame) {
  constexpr float kMargin = 1.05F;
  const float least = frame.longer_side() / 4;
  return {frame.x, frame.y, kMargin * std::max(frame.width, least),
          kMargin * std::max(frame.height, least)};
}

Correction CorrectionFrom(const Frame& frame, const Frames& right) {
  Correction correction{};
  for (int turn = 0; turn < std::ssize(right); ++turn) {
    const Frame from = Turned(frame, turn);
    const Frame& to = right[turn];
    const Frame window = WindowOn(from);
    std::ranges::copy(std::array{(to.x - from.x) / window.width, (to.y - from.y) / window.height,
                                 (to.width - from.width) / window.width,
                                 (to.height - from.height) / window.height},
                      &correction[4 * turn]);
  }
  return correction;
}

Frames Corrected(const Frame& frame, const Correction& correction) {
  const auto at = [&](int turn) -> Frame {
    const Frame from = Turned(frame, turn);
    const Frame window = WindowOn(from);
    const auto share = [&](int i) { return std::clamp(correction[4 * turn + i], -1.0F, 1.0F); };
    // A rod's frame may be far narrower after a turn than was guessed.
    const float least = turn == 0 ? 0.5F : 0.125F;
    return {from.x + share(0) * window.width, from.y + share(1) * window.height,
            std::max(least * from.width, from.width + share(2) * window.width),
            std::max(least * from.height, from.height + share(3) * window.height)};
  };
  return {at(0), at(1)};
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
