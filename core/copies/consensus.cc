#include "core/copies/consensus.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdlib>

#include "core/base/portable_math.h"

namespace bocage::copies {
namespace {

constexpr size_t kMostSeeds = 24;

using Squares = std::bitset<size_t{kSupportSide} * kSupportSide>;

// A match, with what it says on its own about the similarity.
struct Pair {
  Position from;  // In the query, already flipped if the symmetry flips.
  Position to;
  Position factor;
  int levels_apart;
  int square;
  double slack;  // How far it may lie from its true place, in stored pixels.
};

Position DirectionOf(Pose pose) {
  static const Position kTilt = {portable::Cos(kTiltStep), portable::Sin(kTiltStep)};
  constexpr std::array<Position, 4> kQuarters = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const Position quarter = kQuarters[pose.symmetry % 4];
  if (pose.tilt == 0) return quarter;
  return quarter *
         ((pose.tilt > 0) == (pose.symmetry < kSymmetries / 2) ? kTilt : std::conj(kTilt));
}

int SquareOf(const Point& point) {
  return static_cast<int>(point.y * kSupportSide) * kSupportSide +
         static_cast<int>(point.x * kSupportSide);
}

std::vector<Pair> MakePairs(std::span<const Point> points, Position query_size,
                            const MatchGroup& group, const Similarity& flip) {
  const double side = std::sqrt(static_cast<double>(group.width) * group.height);
  const double zoom = side / std::sqrt(query_size.real() * query_size.imag());
  // A stored place is rounded, and a large point is found less exactly than a small one.
  const double rounding = 0.8 * std::max(group.width, group.height) / Place::kSteps;
  std::vector<Pair> pairs;
  pairs.reserve(group.matches.size());
  for (const auto& [pose, place] : group.matches) {
    const Point& point = points[pose.point];
    pairs.push_back({flip({point.x * query_size.real(), point.y * query_size.imag()}),
                     {place.x() * group.width, place.y() * group.height},
                     DirectionOf(pose) * (zoom * SizeAt(place.level()) / SizeAt(point.level)),
                     place.level() - point.level,
                     SquareOf(point),
                     rounding + 0.004 * side * SizeAt(place.level())});
  }
  return pairs;
}

// Least squares. The seed's own factor counts as a short baseline, which steadies a fit to points
// that lie close together.
Similarity Fit(std::span<const Pair* const> pairs, const Pair& seed) {
  Position from = 0;
  Position to = 0;
  for (const Pair* pair : pairs) {
    from += pair->from;
    to += pair->to;
  }
  from /= static_cast<double>(pairs.size());
  to /= static_cast<double>(pairs.size());
  double spread = 16 * seed.slack * seed.slack / SquaredLength(seed.factor);
  Position moment = spread * seed.factor;
  for (const Pair* pair : pairs) {
    spread += SquaredLength(pair->from - from);
    moment += (pair->to - to) * std::conj(pair->from - from);
  }
  return {false, moment / spread, to - moment / spread * from};
}

// Gathers the pairs that agree with a seed, at first loosely, as its factor is rough.
Similarity Grow(std::span<const Pair> pairs, const Pair& seed, std::vector<const Pair*>& agreeing) {
  Similarity onto = {false, seed.factor, seed.to - seed.factor * seed.from};
  for (const double drift : {0.2, 0.04, 0.0}) {
    agreeing.clear();
    for (const Pair& pair : pairs) {
      if (std::abs(pair.levels_apart - seed.levels_apart) > 2) continue;
      const double allowed = pair.slack + drift * Length(pair.to - seed.to);
      if (SquaredLength(onto(pair.from) - pair.to) <= allowed * allowed) agreeing.push_back(&pair);
    }
    if (agreeing.size() < kLeastSupport) break;
    onto = Fit(agreeing, seed);
  }
  return onto;
}

}  // namespace

std::optional<Candidate> FindConsensus(std::span<const Point> points, Position query_size,
                                       const MatchGroup& group) {
  Squares matched;
  for (const Match& match : group.matches) matched[SquareOf(points[match.pose.point])] = true;
  if (matched.count() < kLeastSupport) return std::nullopt;

  const bool flips = group.matches.front().pose.symmetry >= kSymmetries / 2;
  const std::vector<Pair> pairs = MakePairs(points, query_size, group, {flips});
  Similarity best;
  Squares best_squares;
  std::vector<bool> is_explained(pairs.size());
  std::vector<const Pair*> agreeing;
  const size_t seeds = std::min(kMostSeeds, pairs.size());
  for (size_t i = 0; i < seeds; ++i) {
    const size_t seed = i * pairs.size() / seeds;
    if (is_explained[seed]) continue;
    const Similarity onto = Grow(pairs, pairs[seed], agreeing);
    Squares squares;
    for (const Pair* pair : agreeing) {
      squares[pair->square] = true;
      is_explained[pair - pairs.data()] = true;
    }
    if (squares.count() > best_squares.count()) {
      best = onto;
      best_squares = squares;
    }
  }
  if (best_squares.count() < kLeastSupport) return std::nullopt;

  Candidate candidate = {group.row, {flips, best.factor, best.shift}};
  for (size_t square = 0; square < best_squares.size(); ++square) {
    if (best_squares[square]) candidate.support.push_back(static_cast<uint8_t>(square));
  }
  return candidate;
}

}  // namespace bocage::copies
