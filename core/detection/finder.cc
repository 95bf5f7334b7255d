#include "core/detection/finder.h"

#include <array>
#include <functional>

#include "core/base/portable_math.h"

namespace bocage::detection {
namespace {

constexpr float kLeastSupport = 0.05F;
constexpr float kMostOverlap = 0.6F;

// Of equal neighbours, only the first.
bool IsPeak(const Tally<int32_t>& tally, int x, int y) {
  const int32_t* here = &tally.at(x, y);
  return std::ranges::all_of(std::array{1, tally.stride - 1, tally.stride, tally.stride + 1},
                             [&](int step) { return here[-step] < *here && here[step] <= *here; });
}

// How far from the middle of three values a parabola through them peaks.
float Summit(int32_t before, int32_t peak, int32_t after) {
  return static_cast<float>(after - before) / static_cast<float>(2 * (2 * peak - before - after));
}

Frame FrameAt(const Level& level, const Tally<int32_t>& tally, const Weights& sizes, int x, int y) {
  std::array<int, 2> sums{};
  ForEachSizeVote(level, x, y, [&](int vote) {
    sums[0] += sizes.steps[2 * vote];
    sums[1] += sizes.steps[2 * vote + 1];
  });
  const auto length = [&](int sum) {
    const double logarithm = std::clamp(sum * double{sizes.unit}, -3.0, 1.0);
    return level.cell * kFewestCells * static_cast<float>(portable::Exp(logarithm));
  };
  const int32_t peak = tally.at(x, y);
  return {
      level.cell * (static_cast<float>(x) + Summit(tally.at(x - 1, y), peak, tally.at(x + 1, y))),
      level.cell * (static_cast<float>(y) + Summit(tally.at(x, y - 1), peak, tally.at(x, y + 1))),
      length(sums[0]), length(sums[1])};
}

}  // namespace

std::vector<Proposal> Finder::Propose(const anchored::Lens& lens, const TurnedScene& scene,
                                      float smallest, size_t most, Surveyor& surveyor) const {
  const float longer_side = std::max(scene.width(), scene.height());
  std::vector<Proposal> peaks;
  float cell = smallest / kFewestCells;
  while (cell * (kFewestCells - 1) <= longer_side) {
    const Level level = surveyor.Survey(lens, grove, scene, cell);
    const Tally<int32_t> tally = CountVotes(level, grove.weights.data());
    for (int y = 0; y <= level.rows; ++y) {
      for (int x = 0; x <= level.columns; ++x) {
        const float support = grove.weight_unit * static_cast<float>(tally.at(x, y));
        if (support < kLeastSupport || !IsPeak(tally, x, y)) continue;
        const Frame frame = FrameAt(level, tally, sizes, x, y);
        if (scene.ShowsCentreOf(frame)) peaks.push_back({frame, support});
      }
    }
    cell *= kLevelStep;
  }
  std::ranges::stable_sort(peaks, std::greater(), &Proposal::support);
  std::vector<Proposal> kept;
  for (const Proposal& peak : peaks) {
    if (kept.size() == most) break;
    const auto is_alike = [&](const Proposal& other) {
      return Overlap(peak.frame, other.frame) > kMostOverlap;
    };
    if (std::ranges::none_of(kept, is_alike)) kept.push_back(peak);
  }
  return kept;
}

void Finder::Write(ByteWriter& writer) const {
  grove.Write(writer);
  sizes.Write(writer);
}

Finder Finder::Read(ByteReader& reader, const anchored::Optics& optics) {
  Finder finder{.grove = anchored::Grove::Read(reader, optics, kStampArea)};
  finder.sizes = Weights::Read(reader, 2 * kSizeVotesPerLeaf * finder.grove.CountLeaves());
  return finder;
}

}  // namespace bocage::detection
