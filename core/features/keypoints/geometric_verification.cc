#include "core/features/keypoints/geometric_verification.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace bocage::keypoints {
namespace {

using Complex = std::complex<float>;

constexpr int kCellSide = 16;

Frame InPlainView(const Frame& frame, View view, Position size) {
  if (view == kPlain) return frame;
  const Homography resizing = ToPlainView(view, size);
  return {Complex(resizing(frame.centre)), Complex(resizing(frame.axis))};
}

}  // namespace

bool Geometry::IsViewOfPlane() const {
  constexpr double kMaxTilt = 4;
  return std::ranges::all_of(inliers, [&](const Correspondence& pair) {
    const Affine m = map.Near(pair.stored);
    const double squares = m.a * m.a + m.b * m.b + m.c * m.c + m.d * m.d;
    return squares < (kMaxTilt + 1 / kMaxTilt) * m.determinant();
  });
}

// As the map gets better, points must lie closer to their places, and may look less alike.
struct GuidedMatcher::Round {
  float reach;  // How far from its place a point may lie, in stored pixels,
  float drift;  // and how much further for each pixel from the centre of what is known.
  float min_likeness;
  size_t points;     // How many of the strongest stored ones to look for.
  float min_weight;  // With less in all, the hypothesis is given up.
};

GuidedMatcher::GuidedMatcher(const QueryPoints& query)
    : size_(query.size),
      columns_(static_cast<int>(size_.real()) / kCellSide + 1),
      rows_(static_cast<int>(size_.imag()) / kCellSide + 1),
      points_{std::vector<WeightedCode>(query.points.size()),
              std::vector<Frame>(query.points.size())},
      starts_(columns_ * rows_ + 1) {
  const auto frame_of = [&](const QueryPoint& p) { return InPlainView(p.frame, p.view, size_); };
  const auto cell_of = [&](const Frame& frame) {
    return static_cast<int>(frame.centre.imag()) / kCellSide * columns_ +
           static_cast<int>(frame.centre.real()) / kCellSide;
  };
  for (const QueryPoint& point : query.points) ++starts_[cell_of(frame_of(point))];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const QueryPoint& point : query.points) {
    const uint32_t place = --starts_[cell_of(frame_of(point))];
    points_.codes[place] = point.code;
    points_.frames[place] = frame_of(point);
  }
}

void GuidedMatcher::ListLikeAround(Position place, double reach, BinaryCode code, float least,
                                   std::vector<LikeCode>& found) const {
  found.clear();
  if (!(place.real() > 0 && place.imag() > 0 && place.real() < size_.real() &&
        place.imag() < size_.imag() && reach > 0)) {
    return;
  }
  const auto cell = [](double at, int count) {
    return static_cast<int>(std::clamp(at / kCellSide, 0.0, count - 1.0));
  };
  const int left = cell(place.real() - reach, columns_);
  const int right = cell(place.real() + reach, columns_);
  const int bottom = cell(place.imag() + reach, rows_);
  for (int row = cell(place.imag() - reach, rows_); row <= bottom; ++row) {
    ListLikeCodes(points_.codes.data(), starts_[row * columns_ + left],
                  starts_[row * columns_ + right + 1], code, least, found);
  }
}

std::vector<Correspondence> GuidedMatcher::Match(const Points& stored, const Homography& map,
                                                 Position centre, const Round& round) const {
  constexpr double kMinScale = 0.7;   // The query's own pixels limit how exact a place is.
  constexpr float kFullLikeness = 2;  // Above the round's least.
  const double depth = map.Depth(centre);
  const double central_scale = std::sqrt(std::abs(map.Near(centre).determinant()));
  std::vector<Correspondence> pairs;
  std::vector<LikeCode> like;
  for (uint32_t i = 0; i < std::min(stored.codes.size(), round.points); ++i) {
    const Position from = stored.frames[i].centre;
    const double nearness = depth / map.Depth(from);
    if (nearness <= 0) continue;
    const double scale = central_scale * nearness * std::sqrt(nearness);
    const double reach =
        round.reach * std::max(kMinScale, scale) +
        scale * (round.drift * Length(from - centre) + Length(stored.frames[i].axis) / 2);
    const Position to = map(from);
    ListLikeAround(to, reach, stored.codes[i].code, round.min_likeness, like);
    if (like.empty()) continue;
    const Complex axis(Stretched(map.Near(from), stored.frames[i].axis));
    Correspondence best{from, 0, 0, i};
    for (const auto [index, likeness] : like) {
      const Frame& other = points_.frames[index];
      const double closeness = 1 - SquaredLength(Position(other.centre) - to) / (reach * reach);
      const float weight = static_cast<float>(closeness) *
                           std::min((likeness - round.min_likeness) / kFullLikeness, 1.0F);
      if (weight > best.weight && AreAlike(other.axis, axis))
        best = {from, other.centre, weight, i, index};
    }
    if (best.weight > 0) pairs.push_back(best);
  }
  return pairs;
}

// Discounts a match for each earlier, stronger one whose disc overlaps its own, and for each point
// elsewhere that would have matched as well, as windows and letters do (Jégou, Douze and Schmid,
// "On the burstiness of visual elements").
double GuidedMatcher::Weigh(const Points& stored, std::span<const Correspondence> inliers) const {
  constexpr double kElsewhere = 6;      // In pixels.
  constexpr double kDiscOverlap = 5;    // In sizes.
  constexpr float kRivalMargin = 0.3F;  // In likeness.
  double evidence = 0;
  std::vector<LikeCode> like;
  for (size_t i = 0; i < inliers.size(); ++i) {
    const Correspondence& pair = inliers[i];
    const BinaryCode asked = points_.codes[pair.query_point].code;
    const WeightedCode& matched = stored.codes[pair.stored_point];
    like.clear();
    ListLikeCodes(stored.codes.data(), 0, stored.codes.size(), asked,
                  matched.Likeness(matched.Distance(asked)) - kRivalMargin, like);
    const auto rivals = std::ranges::count_if(like, [&](const LikeCode& other) {
      return Length(Position(stored.frames[other.index].centre) - pair.stored) > kElsewhere;
    });
    const double squared_radius =
        kDiscOverlap * kDiscOverlap * SquaredLength(points_.frames[pair.query_point].axis);
    double crowd = 1;
    for (const Correspondence& other : inliers.first(i)) {
      crowd += 2 * std::max(0.0, 1 - SquaredLength(other.query - pair.query) / squared_radius);
    }
    evidence += pair.weight / (crowd * (1 + static_cast<double>(rivals)));
  }
  return evidence;
}

Geometry GuidedMatcher::Verify(const Keypoints& stored, const Hypothesis& hypothesis,
                               bool is_copy) const {
  constexpr size_t kWeighedOfCopy = 48;
  constexpr std::array<Round, 4> kRounds = {{{12, 0.2F, 3.5F, 288, 1.5F},
                                             {6, 0.08F, 3, SIZE_MAX, 4},
                                             {4, 0.03F, 2.5F, SIZE_MAX, 4},
                                             {4, 0, 2.5F, SIZE_MAX, 4}}};
  Points points;
  for (const View view : {kSquare, kPlain}) {
    for (const Keypoint& point : stored.points[view]) {
      points.codes.push_back(
          WeightedCode::Of(hypothesis.mirrored ? Mirrored(point.code) : point.code));
      points.frames.push_back(InPlainView(point.frame(), view, stored.size()));
    }
  }
  Geometry geometry{hypothesis.map};
  Position centre = hypothesis.centre;
  for (const Round& round : std::span(kRounds).first(is_copy ? 2 : kRounds.size())) {
    geometry.inliers = Match(points, geometry.map, centre, round);
    float weight = 0;
    for (const Correspondence& pair : geometry.inliers) weight += pair.weight;
    if (weight < round.min_weight) return {};
    geometry.map = FitHomography(geometry.inliers, hypothesis.map, centre);
  }
  std::ranges::stable_sort(geometry.inliers, std::greater(), &Correspondence::weight);
  const size_t count = geometry.inliers.size();
  geometry.evidence = Weigh(
      points, std::span(geometry.inliers).first(is_copy ? std::min(count, kWeighedOfCopy) : count));
  return geometry;
}

}  // namespace bocage::keypoints
