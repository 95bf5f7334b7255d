#include "core/features/keypoints/comparison.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "core/features/keypoints/cells.h"
#include "core/features/keypoints/colour_distance.h"
#include "core/features/keypoints/margins.h"
#include "core/image/filters.h"
#include "core/image/opencv.h"

namespace bocage::keypoints {
namespace {

// Hides the differences between resampling filters, and most of those of compression.
constexpr double kBlur = 0.7;
// JPEG keeps colour at half the resolution, and coarsely.
constexpr int kChromaStep = 4;
// Near its edge, a picture is mixed with its frame or with nothing.
constexpr double kEdge = 3;

// In levels out of 255. Resizing and compression stay within them, and a changed digit does not.
struct Limits {
  static Limits OfLuma(int quality, bool is_converted) {
    // Between lossless files of one size, any difference is real, however faint shrinking made it.
    const float if_unconverted = quality == 100 ? 0.1F : 1.5F;
    return {4, is_converted ? 3 : if_unconverted,
            4 + static_cast<float>(std::clamp(55 - quality, 0, 40)) / 8};
  }

  double shift;
  float least_outlier;
  float sure_outlier;
};
constexpr Limits kChromaLimits = {2.5, 3, 9};

// Lays pictures on one grid: the first's own, made as coarse as the second where that is coarser.
class Grid {
 public:
  Grid(const Picture& first, const Homography& map, const Picture& second, int step) {
    const Affine back = map.Inverse().Near(0);
    sizes_ = {ShrunkSize(first, PitchOf({}, map.Near(0), step)),
              ShrunkSize(second, PitchOf(back, back, step))};
    const Position size(sizes_[0].width, sizes_[0].height);
    const Position other(sizes_[1].width, sizes_[1].height);
    const Homography across = Homography::Resizing(SizeOf(second), other) * map *
                              Homography::Resizing(size, SizeOf(first));
    map_ = Homography::Similarity(1, {-0.5, -0.5}) * across * Homography::Similarity(1, {0.5, 0.5});

    const double edge = std::max(1.0, kEdge / step);
    const auto is_inside = [&](Position p, Position corner) {
      return p.real() >= edge && p.imag() >= edge && p.real() <= corner.real() - 1 - edge &&
             p.imag() <= corner.imag() - 1 - edge;
    };
    for (int y = 0; y < sizes_[0].height; ++y) {
      const auto is_common = [&](int x) {
        return is_inside(Position(x, y), size) && is_inside(map_(Position(x, y)), other);
      };
      Rect row{0, y, sizes_[0].width, y + 1};
      while (row.left < row.right && !is_common(row.left)) ++row.left;
      while (row.left < row.right && !is_common(row.right - 1)) --row.right;
      if (row.left < row.right) common_.push_back(row);
    }
  }

  // Takes one channel of the first picture or of the second.
  Plane Lay(const cv::Mat& channel, int side) const {
    cv::Mat shrunk;
    channel.convertTo(shrunk, CV_32F);
    cv::resize(shrunk, shrunk, sizes_[side], 0, 0, cv::INTER_AREA);
    Plane plane(shrunk.cols, shrunk.rows);
    shrunk.copyTo(AsMat(plane));
    Blur(plane, kBlur, plane);
    if (side == 0) return plane;
    Plane laid(sizes_[0].width, sizes_[0].height);
    cv::warpAffine(AsMat(plane), AsMat(laid),
                   cv::Matx23d(map_.a, map_.b, map_.x, map_.c, map_.d, map_.y), sizes_[0],
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    return laid;
  }

  // Visits every `step`-th pixel each way of the part that both show.
  template <typename Visit>
  void ForEach(int step, Visit visit) const {
    for (size_t i = 0; i < common_.size(); i += step) {
      for (int x = common_[i].left; x < common_[i].right; x += step) visit(x, common_[i].top);
    }
  }

  // Zero outside that part.
  template <typename Value>
  Plane Fill(Value value) const {
    Plane plane(sizes_[0].width, sizes_[0].height);
    ForEach(1, [&](int x, int y) { plane.Row(y)[x] = value(x, y); });
    return plane;
  }

 private:
  static cv::Size ShrunkSize(const Picture& picture, Position pitch) {
    const auto shrunk = [](int side, double by) {
      return by < 1.05 ? side : std::max(1, static_cast<int>(std::lround(side / by)));
    };
    return {shrunk(picture.width, pitch.real()), shrunk(picture.height, pitch.imag())};
  }

  std::array<cv::Size, 2> sizes_;
  Homography map_;            // Between the shrunk pictures' pixels, which lie at whole numbers.
  std::vector<Rect> common_;  // Row by row.
};

// Least squares, with a slight ridge for the terms that the picture leaves open.
template <int kCount>
class Regression {
 public:
  using Terms = cv::Vec<float, kCount>;

  void Add(const Terms& terms, float value, float weight) {
    for (int i = 0; i < kCount; ++i) {
      const float weighted = weight * terms[i];
      for (int j = 0; j < kCount; ++j) left_(i, j) += weighted * terms[j];
      right_[i] += weighted * value;
    }
  }
  Terms Solve() const { return left_.solve(right_, cv::DECOMP_LU); }

 private:
  cv::Matx<float, kCount, kCount> left_ = cv::Matx<float, kCount, kCount>::eye();
  Terms right_;
};

// Explains the difference between two planes by what leaves their content the same: a tone curve,
// the last of the misalignment, and blur.
class DifferenceModel {
 public:
  DifferenceModel(const Grid& grid, Plane first, Plane second)
      : grid_(grid), planes_{std::move(first), std::move(second)} {
    constexpr int kRounds = 4;
    constexpr double kMinVariance = 0.2;
    Fit(/*robust=*/false);
    for (int round = 0; round < kRounds; ++round) {
      // Blur adds half its variance times the Laplacian, but only while it is slight.
      const double variance = weights_[kCurvature] + weights_[kCurvature + 1];
      if (!(std::abs(variance) >= kMinVariance)) break;
      Plane& sharper = planes_[variance > 0 ? 1 : 0];
      Blur(sharper, std::sqrt(std::min(9.0, std::abs(variance))), sharper);
      added_variance_ += variance;
      Fit(/*robust=*/false);
    }
    // An enlarged thumbnail is not only blurred: its finest detail is aliased.
    if (const double added = std::min(9.0, std::abs(added_variance_)); added > 1) {
      for (Plane& plane : planes_) Blur(plane, std::sqrt(added), plane);
    }
    Fit(/*robust=*/true);
  }

  // Of the blur that the first has beyond the second; negative if it is the sharper.
  double variance() const {
    return added_variance_ + weights_[kCurvature] + weights_[kCurvature + 1];
  }

  // In grey levels, as a root mean square.
  double ToneShift() const {
    double sum = 0;
    double count = 1;
    grid_.ForEach(4, [&](int x, int y) {
      const Terms terms = TermsAt(x, y);
      const double shift = weights_[0] + weights_[1] * terms[1] + weights_[2] * terms[2];
      sum += shift * shift;
      ++count;
    });
    return std::sqrt(sum / count);
  }

  // Whether some place is left far worse explained than is usual where there is detail. Errors are
  // taken in units that grow with the contrast nearby, as those of compression and resampling do.
  bool HasOutlier(const Limits& limits) const {
    constexpr float kDoublingContrast = 6;
    constexpr float kTimesUsual = 6;
    Plane errors = grid_.Fill([&](int x, int y) {
      const float residual = DifferenceAt(x, y) - weights_.dot(TermsAt(x, y));
      return residual * residual;
    });
    Plane contrasts = grid_.Fill([&](int x, int y) {
      const auto slope = [&](const Plane& plane) {
        const float* at = plane.Row(y) + x;
        return SquaredLength(
                   std::complex(at[1] - at[-1], at[plane.stride()] - *(at - plane.stride()))) /
               4;
      };
      return std::min(slope(planes_[0]), slope(planes_[1]));
    });
    Blur(errors, 1, errors);
    Blur(contrasts, 2.5, contrasts);
    std::vector<float> detailed = {0};
    float worst = 0;
    grid_.ForEach(2, [&](int x, int y) {
      const float contrast = std::sqrt(contrasts.Row(y)[x]);
      const float error = std::sqrt(errors.Row(y)[x]) / (1 + contrast / kDoublingContrast);
      worst = std::max(worst, error);
      if (contrast > 0.25F) detailed.push_back(error);
    });
    const auto usual = detailed.begin() + std::ssize(detailed) * 3 / 4;
    std::ranges::nth_element(detailed, usual);
    return worst > std::clamp(kTimesUsual * *usual, limits.least_outlier, limits.sure_outlier);
  }

 private:
  static constexpr int kCurvature = 9;  // The first of the two second derivatives.
  // The last term is 0, to fill whole vectors.
  using Terms = Regression<12>::Terms;

  float DifferenceAt(int x, int y) const { return planes_[0].Row(y)[x] - planes_[1].Row(y)[x]; }

  Terms TermsAt(int x, int y) const {
    const auto mean = [&](int right, int down) {
      return (planes_[0].Row(y + down)[x + right] + planes_[1].Row(y + down)[x + right]) / 2;
    };
    const float tone = mean(0, 0) / 128 - 1;
    const float across = mean(1, 0) - mean(-1, 0);
    const float down = mean(0, 1) - mean(0, -1);
    const float u = static_cast<float>(x) / 256 - 0.5F;
    const float v = static_cast<float>(y) / 256 - 0.5F;
    return {1,
            tone,
            tone * tone,
            across,
            down,
            u * across,
            v * across,
            u * down,
            v * down,
            mean(1, 0) + mean(-1, 0) - 2 * mean(0, 0),
            mean(0, 1) + mean(0, -1) - 2 * mean(0, 0),
            0};
  }

  void Fit(bool robust) {
    constexpr float kOutlier = 8;
    constexpr double kFittedPixels = 6000;
    Regression<12> regression;
    grid_.ForEach(
        1 + static_cast<int>(std::sqrt(planes_[0].width() * planes_[0].height() / kFittedPixels)),
        [&](int x, int y) {
          const Terms terms = TermsAt(x, y);
          const float error = robust ? (DifferenceAt(x, y) - weights_.dot(terms)) / kOutlier : 0;
          regression.Add(terms, DifferenceAt(x, y), 1 / (1 + error * error));
        });
    weights_ = regression.Solve();
  }

  const Grid& grid_;
  std::array<Plane, 2> planes_;
  Terms weights_;
  double added_variance_ = 0;
};

// Luma, and the two channels of chroma if the picture has more than a trace of colour.
std::vector<cv::Mat> ChannelsOf(const Picture& picture) {
  constexpr int kTrace = 3;
  if (picture.channels == 1) return {AsMat(picture)};
  cv::Mat converted;
  cv::cvtColor(AsMat(picture), converted, cv::COLOR_RGB2YCrCb);
  std::vector<cv::Mat> channels;
  cv::split(converted, channels);
  const auto is_trace = [](const cv::Mat& chroma) {
    return cv::checkRange(chroma, true, nullptr, 128 - kTrace, 129 + kTrace);
  };
  if (is_trace(channels[1]) && is_trace(channels[2])) channels.resize(1);
  return channels;
}

// Programs weigh red, green and blue variously to make grey. This makes a luma as `grey` was made.
void MatchGreyConversion(const Grid& grid, const Plane& grey, const Plane& red, const Plane& blue,
                         Plane& luma) {
  const auto terms = [&](int x, int y) {
    const float r = red.Row(y)[x] - 128;
    const float b = blue.Row(y)[x] - 128;
    const float tone = luma.Row(y)[x] + 32;
    return Regression<6>::Terms(r, b, r * r / tone, b * b / tone, r * b / tone, 1);
  };
  Regression<6> regression;
  grid.ForEach(
      2, [&](int x, int y) { regression.Add(terms(x, y), grey.Row(y)[x] - luma.Row(y)[x], 1); });
  Regression<6>::Terms weights = regression.Solve();
  weights[5] = 0;  // A change of brightness is still to be seen.
  cv::add(AsMat(luma), AsMat(grid.Fill([&](int x, int y) { return weights.dot(terms(x, y)); })),
          AsMat(luma));
}

}  // namespace

Comparison Comparison::Of(const Picture& first, const Homography& map, const Picture& second,
                          int quality) {
  const std::array channels = {ChannelsOf(first), ChannelsOf(second)};
  Comparison found{MarginOf(first, map, SizeOf(second)),
                   MarginOf(second, map.Inverse(), SizeOf(first))};
  found.first.has_colour = channels[0].size() > 1;
  found.second.has_colour = channels[1].size() > 1;

  const Grid grid(first, map, second, 1);
  std::array lumas = {grid.Lay(channels[0][0], 0), grid.Lay(channels[1][0], 1)};
  if (found.first.has_colour != found.second.has_colour) {
    const int side = found.first.has_colour ? 0 : 1;
    MatchGreyConversion(grid, lumas[1 - side], grid.Lay(channels[side][1], side),
                        grid.Lay(channels[side][2], side), lumas[side]);
  }
  const DifferenceModel luma(grid, std::move(lumas[0]), std::move(lumas[1]));
  (luma.variance() > 0 ? found.first : found.second).blur = std::sqrt(std::abs(luma.variance()));
  const Limits limits =
      Limits::OfLuma(quality, SizeOf(first) != SizeOf(second) ||
                                  found.first.has_colour != found.second.has_colour);
  found.tones_differ = luma.ToneShift() > limits.shift;
  found.parts_differ = luma.HasOutlier(limits);
  if (!found.first.has_colour || !found.second.has_colour) return found;
  if (found.parts_differ) {
    // The pair is no duplicate, so a rough answer will do.
    found.colours_differ = ColourDistance(first, map, second) > kUsualColourDistance;
    return found;
  }
  const Grid coarse(first, map, second, kChromaStep);
  for (const int c : {1, 2}) {
    const DifferenceModel chroma(coarse, coarse.Lay(channels[0][c], 0),
                                 coarse.Lay(channels[1][c], 1));
    found.colours_differ |=
        chroma.ToneShift() > kChromaLimits.shift || chroma.HasOutlier(kChromaLimits);
  }
  return found;
}

}  // namespace bocage::keypoints
