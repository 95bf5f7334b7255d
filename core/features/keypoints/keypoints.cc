#include "core/features/keypoints/keypoints.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

#include "core/base/portable_math.h"
#include "core/image/opencv.h"
#include "core/image/resample.h"
#include "core/image/resize.h"

namespace bocage::keypoints {
namespace {

constexpr int kMinSide = 16;
constexpr int kMinPlainSide = 256;

bool HasNoPoints(const Picture& grey) {
  return std::min(grey.width, grey.height) < kMinSide || IsBlank(grey);
}

// A small picture is enlarged, at most twofold, as its finest blobs are smaller than the scale
// space starts.
Position PlainSize(const Picture& grey, int min_side, int max_side) {
  const int longer = std::max(grey.width, grey.height);
  const int side = std::min(std::max(longer, std::min(2 * longer, min_side)), max_side);
  const double zoom = static_cast<double>(side) / longer;
  return {std::round(grey.width * zoom), std::round(grey.height * zoom)};
}

// Nearly the logarithm of the grey levels, so that detail counts alike in light and in shade.
void MapTones(const Picture& grey, Plane& tones) {
  const uint64_t sum = std::accumulate(grey.pixels.begin(), grey.pixels.end(), uint64_t{0});
  const double offset =
      14 + 0.25 * static_cast<double>(sum) / static_cast<double>(grey.pixels.size());
  const double gain = 255 / portable::Log(1 + 255 / offset);
  cv::Matx<float, 1, 256> curve;
  for (int level = 0; level < 256; ++level) {
    curve(level) = static_cast<float>(gain * portable::Log(1 + level / offset));
  }
  tones.Resize(grey.width, grey.height);
  cv::LUT(AsMat(grey), curve, AsMat(tones));
}

}  // namespace

void ForEachPoint(const Picture& grey, Position size, size_t count, float min_share,
                  const PointVisitor& visit) {
  static thread_local Plane tones;
  static thread_local ScaleSpace space;
  const auto width = static_cast<int>(size.real());
  const auto height = static_cast<int>(size.imag());
  Picture shrunk;
  Shrink(grey, grey.width >= 2 * width, grey.height >= 2 * height, shrunk);
  MapTones(Resize(shrunk, width, height), tones);
  space.Build(tones);
  const std::vector<Blob> blobs = space.Strongest(count);
  std::array<Disc, kDiscsAtOnce> discs;
  std::vector<Direction> directions;
  for (size_t first = 0; first < blobs.size(); first += kDiscsAtOnce) {
    const auto some = std::span(blobs).subspan(first, std::min(kDiscsAtOnce, blobs.size() - first));
    MeasureDiscs(space, some, discs.data());
    for (size_t i = 0; i < some.size(); ++i) {
      FindDirections(discs[i], min_share, directions);
      for (const Direction direction : directions) {
        visit({{some[i].x + 0.5F, some[i].y + 0.5F}, direction * some[i].size},
              Turned(discs[i].harmonics, direction));
      }
    }
  }
}

Keypoint Keypoint::Of(BinaryCode code, const Frame& frame) {
  const auto steps = [](float pixels) {
    return static_cast<int16_t>(std::lround(pixels * kSteps));
  };
  return {code, steps(frame.centre.real()), steps(frame.centre.imag()), steps(frame.axis.real()),
          steps(frame.axis.imag())};
}

Keypoints Keypoints::Of(const Picture& picture) {
  const Picture grey = ToGrey(picture);
  if (HasNoPoints(grey)) return {};
  const Position size = PlainSize(grey, kMinPlainSide, kMaxSide);
  Keypoints keypoints{static_cast<uint16_t>(size.real()), static_cast<uint16_t>(size.imag())};
  for (const View view : {kPlain, kSquare}) {
    std::vector<Keypoint>& points = keypoints.points[view];
    const size_t count = kMaxPoints[view];
    ForEachPoint(grey, SizeOfView(view, size), count, 1,
                 [&](const Frame& frame, const Harmonics& harmonics) {
                   points.push_back(Keypoint::Of(WeightedCode::Of(Project(harmonics)).code, frame));
                 });
    // Two directions may be exactly as strong.
    points.resize(std::min(points.size(), count));
  }
  return keypoints;
}

Keypoints Keypoints::Read(ByteReader& reader) {
  Keypoints keypoints{reader.Get<uint16_t>(),
                      reader.Get<uint16_t>(),
                      {reader.GetVector<Keypoint>(), reader.GetVector<Keypoint>()}};
  reader.Require(std::max(keypoints.width, keypoints.height) <= kMaxSide);
  for (const View view : {kPlain, kSquare}) {
    const int width = view == kPlain ? keypoints.width : kSquareSide;
    const int height = view == kPlain ? keypoints.height : kSquareSide;
    const auto is_sound = [&](const Keypoint& point) {
      constexpr auto kSteps = static_cast<int>(Keypoint::kSteps);
      return point.x >= 0 && point.x < width * kSteps && point.y >= 0 &&
             point.y < height * kSteps && (point.axis_x != 0 || point.axis_y != 0);
    };
    const std::vector<Keypoint>& points = keypoints.points[view];
    reader.Require(points.size() <= kMaxPoints[view] && std::ranges::all_of(points, is_sound) &&
                   (points.empty() || AreaOf(keypoints.size()) > 0));
  }
  return keypoints;
}

QueryPoints QueryPoints::Of(const Picture& picture) {
  const Picture grey = ToGrey(picture);
  if (HasNoPoints(grey)) return {};
  constexpr double kUsualCount = 512;
  constexpr float kMinShare = 0.75F;
  QueryPoints query{PlainSize(grey, Keypoints::kMaxSide, kMaxSide)};
  const double zoom = std::max(query.size.real(), query.size.imag()) / Keypoints::kMaxSide;
  const auto count = static_cast<size_t>(kUsualCount * std::max(1.0, zoom * zoom));
  for (const View view : {kPlain, kSquare}) {
    const auto add = [&](const Frame& frame, const Harmonics& harmonics) {
      const BitOdds odds = Project(harmonics);
      QueryPoint& point = query.points.emplace_back(WeightedCode::Of(odds), frame, view);
      for (int bit = 0; bit < kMaxKeyBits; ++bit) {
        point.sureness[bit] =
            static_cast<uint8_t>(std::min(255.0F, 16 * std::abs(odds[kCodeBits - 1 - bit])));
      }
    };
    ForEachPoint(grey, SizeOfView(view, query.size),
                 view == kPlain ? count : Keypoints::kMaxPoints[view], kMinShare, add);
  }
  return query;
}

QueryPoints QueryPoints::Of(const Keypoints& stored) {
  QueryPoints query{stored.size()};
  for (const View view : {kPlain, kSquare}) {
    for (const Keypoint& point : stored.points[view]) {
      query.points.emplace_back(WeightedCode::Of(point.code), point.frame(), view)
          .sureness.fill(UINT8_MAX);
    }
  }
  return query;
}

}  // namespace bocage::keypoints
