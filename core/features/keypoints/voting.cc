#include "core/features/keypoints/voting.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <numbers>
#include <opencv2/core.hpp>

#include "core/base/portable_math.h"

namespace bocage::keypoints {
namespace {

using Complex = std::complex<float>;

constexpr uint32_t kPlaces = 32;
constexpr uint32_t kDirections = 32;
constexpr uint32_t kSizes = 8;
// A vote may miss its place by this many steps of a pose, and by this share of its way from the
// seed.
constexpr double kRounding = 1.2;
constexpr float kDrift = 0.32F;

uint32_t PlaceOf(uint32_t pose) { return pose / (2 * kSizes * kDirections); }

Frame FrameOf(uint32_t pose, Position plain_size) {
  static const auto kAxes = [] {
    std::array<Complex, size_t{kDirections} * kSizes> axes;
    for (uint32_t i = 0; i < axes.size(); ++i) {
      const uint32_t direction = i / kSizes;
      const double angle = 2 * std::numbers::pi * (direction + 0.5) / kDirections;
      const double size = portable::Exp((i % kSizes + 0.5) * std::numbers::ln2 / 2);
      axes[i] = Complex(size * Position(portable::Cos(angle), portable::Sin(angle)));
    }
    return axes;
  }();
  const Complex step(SizeOfView(ViewOf(pose), plain_size) / double{kPlaces});
  const uint32_t row = PlaceOf(pose) / kPlaces;
  return {{(static_cast<float>(PlaceOf(pose) % kPlaces) + 0.5F) * step.real(),
           (static_cast<float>(row) + 0.5F) * step.imag()},
          kAxes[pose / 2 % kAxes.size()]};
}

// Without the checks for infinities that the standard product has.
Complex Product(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// A vote, with the turn and scale that it implies by itself.
struct Pair {
  Complex from;  // In the stored view, already mirrored if need be.
  Complex to;
  Complex factor;
  Complex inverse_factor;
};

class Ballot {
 public:
  Ballot(const QueryPoints& query, std::span<const Vote> votes, bool mirrored, Position stored_size)
      : votes_(votes), size_(SizeOfView(ViewOf(votes.front().pose), stored_size)) {
    pairs_.reserve(votes.size());
    for (const Vote& vote : votes) {
      Frame from = FrameOf(vote.pose, stored_size);
      if (mirrored) {
        from = {static_cast<float>(size_.real()) - std::conj(from.centre), -std::conj(from.axis)};
      }
      const Frame& to = query.points[vote.point].frame;
      const Complex factor = Product(to.axis, std::conj(from.axis)) / SquaredLength(from.axis);
      pairs_.push_back({from.centre, to.centre, factor, std::conj(factor) / SquaredLength(factor)});
    }
  }

  // Lists the votes that agree with one, at most one for each place and each point, and sums them.
  float Count(size_t seed, std::vector<size_t>& agreeing) const {
    const Pair& origin = pairs_[seed];
    const auto rounding =
        static_cast<float>(kRounding * std::max(size_.real(), size_.imag()) / kPlaces);
    std::bitset<size_t{kPlaces} * kPlaces> places;
    agreeing.clear();
    float sum = 0;
    for (size_t i = 0; i < pairs_.size(); ++i) {
      const Pair& pair = pairs_[i];
      if (!AreAlike(pair.factor, origin.factor)) continue;
      const Complex step = pair.from - origin.from;
      const Complex back =
          Product(pair.to - origin.to, (pair.inverse_factor + origin.inverse_factor) / 2.0F);
      if (SquaredLength(back - step) > rounding * rounding + kDrift * kDrift * SquaredLength(step))
        continue;
      const auto has_point = [&](size_t other) { return pairs_[other].to == pair.to; };
      if (places[PlaceOf(votes_[i].pose)] || std::ranges::any_of(agreeing, has_point)) continue;
      places[PlaceOf(votes_[i].pose)] = true;
      agreeing.push_back(i);
      sum += votes_[i].weight;
    }
    return sum;
  }

  // Least squares, drawn towards the points' own turns and scales in case they lie close together.
  Homography Fit(std::span<const size_t> agreeing, Position& centre) const {
    Position to = 0;
    double total = 0;
    centre = 0;
    for (const size_t i : agreeing) {
      centre += Position(pairs_[i].from * votes_[i].weight);
      to += Position(pairs_[i].to * votes_[i].weight);
      total += votes_[i].weight;
    }
    centre /= total;
    to /= total;
    const double prior = SquaredLength(size_) / 200;
    double spread = 0;
    Position moment = 0;
    for (const size_t i : agreeing) {
      const Position from = Position(pairs_[i].from) - centre;
      spread += votes_[i].weight * (prior + SquaredLength(from));
      moment += double{votes_[i].weight} * (prior * Position(pairs_[i].factor) +
                                            (Position(pairs_[i].to) - to) * std::conj(from));
    }
    return Homography::Similarity(moment / spread, to - moment / spread * centre);
  }

  Position size() const { return size_; }

 private:
  std::span<const Vote> votes_;
  Position size_;
  std::vector<Pair> pairs_;
};

}  // namespace

uint32_t PoseOf(const Frame& frame, View view, Position plain_size) {
  const Position size = SizeOfView(view, plain_size);
  const auto column = static_cast<uint32_t>(frame.centre.real() * kPlaces / size.real());
  const auto row = static_cast<uint32_t>(frame.centre.imag() * kPlaces / size.imag());
  const float degrees = cv::fastAtan2(frame.axis.imag(), frame.axis.real());
  const uint32_t direction = static_cast<uint32_t>(degrees * kDirections / 360) % kDirections;
  const auto half_octaves =
      static_cast<uint32_t>(std::bit_width(static_cast<uint32_t>(SquaredLength(frame.axis)) / 2));
  return (((row * kPlaces + column) * kDirections + direction) * kSizes +
          std::min(half_octaves, kSizes - 1)) *
             2 +
         view;
}

Hypothesis FindConsensus(const QueryPoints& query, std::span<const Vote> votes, bool mirrored,
                         Position stored_size) {
  constexpr size_t kMaxSeeds = 24;
  const Ballot ballot(query, votes, mirrored, stored_size);
  Hypothesis best{.mirrored = mirrored};
  std::vector<size_t> best_votes;
  std::vector<size_t> agreeing;
  for (size_t seed = 0; seed < std::min(kMaxSeeds, votes.size()); ++seed) {
    if (const float score = ballot.Count(seed, agreeing); score > best.score) {
      best.score = score;
      best_votes = agreeing;
    }
    if (2 * best_votes.size() > votes.size()) break;
  }
  if (best_votes.empty()) return best;
  for (const size_t i : best_votes) best.points.push_back(votes[i].point);
  const View view = ViewOf(votes.front().pose);
  const Homography to_view = (mirrored ? Homography::Mirror(ballot.size().real()) : Homography()) *
                             ToPlainView(view, stored_size).Inverse();
  best.map = ToPlainView(view, query.size) * ballot.Fit(best_votes, best.centre) * to_view;
  best.centre = to_view.Inverse()(best.centre);
  return best;
}

}  // namespace bocage::keypoints
