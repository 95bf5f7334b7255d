#include "core/features/keypoints/margins.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <opencv2/imgproc.hpp>

#include "core/image/opencv.h"

namespace bocage::keypoints {
namespace {

using Margin = Comparison::Margin;

// Compression smears a picture this many pixels into its frame.
constexpr double kSmear = 3;

// The greatest difference in any channel between two places, which are moved into the picture.
int Step(const Picture& picture, Position a, Position b) {
  const auto at = [&](Position p) {
    const int x = std::clamp(static_cast<int>(p.real()), 0, picture.width - 1);
    const int y = std::clamp(static_cast<int>(p.imag()), 0, picture.height - 1);
    return picture.Row(y) + ptrdiff_t{x} * picture.channels;
  };
  int step = 0;
  for (int c = 0; c < picture.channels; ++c) step = std::max(step, std::abs(at(a)[c] - at(b)[c]));
  return step;
}

// Whether the picture changes much more across this line than across one beside it.
bool IsSeam(const Picture& picture, Position from, Position to) {
  constexpr int kMinLength = 8;
  constexpr int kMinStep = 6;
  const auto length = static_cast<int>(Length(to - from));
  if (length < kMinLength) return false;
  const Position along = (to - from) / Length(to - from);
  const Position inward = along * Position(0, 1);
  int sharp = 0;
  for (int i = 0; i < length; ++i) {
    const Position on = from + (i + 0.5) * along;
    const int across = std::max(Step(picture, on + 1.5 * inward, on - 0.5 * inward),
                                Step(picture, on + 1.5 * inward, on - 1.5 * inward));
    const int beside = std::min(Step(picture, on + 1.5 * inward, on + 4.5 * inward),
                                Step(picture, on - 1.5 * inward, on - 4.5 * inward));
    sharp += int{across > kMinStep + 3 * beside};
  }
  return 2 * sharp > length;
}

// Whether the masked pixels are of one colour, give or take the errors of compression.
bool IsPlain(const Picture& picture, const cv::Mat& mask) {
  constexpr double kMaxRange = 24;
  constexpr double kMaxDeviation = 3;
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(AsMat(picture), mean, deviation, mask);
  if (*std::ranges::max_element(deviation.val) > kMaxDeviation) return false;
  cv::Mat distance;
  cv::absdiff(AsMat(picture), mean, distance);
  return cv::norm(distance, cv::NORM_INF, mask) <= kMaxRange;
}

}  // namespace

Comparison::Side MarginOf(const Picture& picture, const Homography& map, Position other_size) {
  const Position size = SizeOf(picture);
  const CommonRegion common = CommonRegion::Of(size, map, other_size);
  Comparison::Side side{.common_share = common.share};
  const Affine linear = map.Near(0);
  // The smear is in the pixels of whichever picture is coarser.
  const double smear =
      kSmear * std::max({0.5, Length({linear.a, linear.b}), Length({linear.c, linear.d})});
  const Position pad(smear, smear);
  const CommonRegion padded =
      CommonRegion::Of(size, Homography::Similarity(1, pad) * map, other_size + 2.0 * pad);
  if (padded.outline.empty() || padded.share > 0.9995) return side;

  std::vector<cv::Point> corners;
  corners.reserve(padded.outline.size());
  for (const Position corner : padded.outline) {
    corners.emplace_back(cvRound(corner.real() - 0.5), cvRound(corner.imag() - 0.5));
  }
  cv::Mat outside(picture.height, picture.width, CV_8U, 1);
  cv::fillConvexPoly(outside, corners, 0);
  if (cv::countNonZero(outside) == 0) return side;
  side.margin = IsPlain(picture, outside) ? Margin::kPlain : Margin::kDetailed;

  for (size_t i = 0; i < common.outline.size(); ++i) {
    const Position from = common.outline[i];
    const Position to = common.outline[(i + 1) % common.outline.size()];
    const Position middle = (from + to) / 2.0;
    const bool is_inner = std::min({middle.real(), middle.imag(), (size - middle).real(),
                                    (size - middle).imag()}) > kSmear;
    side.has_seam |= is_inner && IsSeam(picture, from, to);
  }
  return side;
}

}  // namespace bocage::keypoints
