// Writes core/features/keypoints/projection.cc: the directions in which the harmonics of different
// points differ most, against those of two views of one point (linear discriminant projections, as
// in Cai, Mikolajczyk and Matas). It sees only pictures that it makes up.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>

#include "core/features/keypoints/keypoints.h"
#include "core/image/opencv.h"

namespace bocage::keypoints {
namespace {

constexpr int kSide = 320;

double LogUniform(cv::RNG& random, double low, double high) {
  return low * std::pow(high / low, random.uniform(0.0, 1.0));
}

// Matheron's dead leaves, whose statistics are like those of photographs: shapes of every size,
// which hide each other. Some are lines and letters.
cv::Mat DeadLeaves(cv::RNG& random) {
  constexpr int kLarge = 2 * kSide;
  cv::Mat picture(kLarge, kLarge, CV_8U, random.uniform(0, 256));
  const double smallest = LogUniform(random, 2, 8);
  const double usual_angle = random.uniform(0.0, 90.0);
  const int usual_shape = random.uniform(0, 5);
  for (int left = static_cast<int>(40'000 / (smallest * smallest)); left > 0; --left) {
    const double radius = std::min(200.0, smallest / std::sqrt(random.uniform(1e-6, 1.0)));
    const cv::Point2d centre(random.uniform(0, kLarge), random.uniform(0, kLarge));
    const double length = LogUniform(random, 1, 3);
    const cv::RotatedRect box(
        centre, cv::Size2d(2 * radius * length, 2 * radius / length),
        static_cast<float>(random.uniform(0, 2) == 0 ? usual_angle : random.uniform(0.0, 180.0)));
    const cv::Scalar tone = 128 + random.gaussian(55);
    std::array<cv::Point2f, 4> corners;
    box.points(corners.data());
    const int shape = random.uniform(0, 2) == 0 ? usual_shape : random.uniform(0, 5);
    if (shape == 0) {
      cv::ellipse(picture, box, tone, cv::FILLED);
    } else if (shape < 3) {
      cv::fillConvexPoly(
          picture, std::vector<cv::Point>(corners.begin(), corners.begin() + 2 + shape), tone);
    } else if (shape == 3) {
      cv::line(picture, centre, 4 * cv::Point2d(corners[0]) - 3 * centre, tone,
               static_cast<int>(radius / 4) + 1);
    } else {
      std::string word(3, ' ');
      for (char& letter : word) letter = static_cast<char>(random.uniform('0', 'z'));
      cv::putText(picture, word, centre, cv::FONT_HERSHEY_DUPLEX, radius / 12, tone,
                  static_cast<int>(radius / 5) + 1);
    }
  }
  cv::resize(picture, picture, {kSide, kSide}, 0, 0, cv::INTER_AREA);
  return picture;
}

// Another photograph: from another angle, with other light, focus and noise.
cv::Mat Rephotograph(const cv::Mat& scene, const cv::Matx23d& map, cv::RNG& random) {
  cv::Mat seen;
  cv::warpAffine(scene, seen, map, scene.size(), cv::INTER_CUBIC, cv::BORDER_REFLECT);
  seen.convertTo(seen, CV_32F, 1.0 / 255);
  cv::GaussianBlur(seen, seen, {}, LogUniform(random, 0.3, 1.2));
  cv::pow(seen, LogUniform(random, 0.5, 2), seen);
  cv::Mat noise(random.uniform(2, 24), random.uniform(2, 24), CV_32F);
  random.fill(noise, cv::RNG::UNIFORM, 0.5, 1.0);
  cv::resize(noise, noise, scene.size(), 0, 0, cv::INTER_CUBIC);
  seen = seen.mul(noise);
  random.fill(noise, cv::RNG::NORMAL, 0, LogUniform(random, 0.003, 0.03));
  cv::Mat(seen + noise).convertTo(seen, CV_8U, 255);
  return seen;
}

struct Point {
  Frame frame;
  Harmonics harmonics;
};

std::vector<Point> PointsOf(const cv::Mat& grey, size_t count, float min_share) {
  Picture picture(grey.cols, grey.rows);
  grey.copyTo(AsMat(picture));
  std::vector<Point> points;
  ForEachPoint(picture, SizeOf(picture), count, min_share,
               [&](const Frame& frame, const Harmonics& each) { points.push_back({frame, each}); });
  return points;
}

// Rows of harmonics, and of their differences from the same points in another view.
struct Samples {
  void AddPairOfViews(const cv::Mat& scene, cv::RNG& random) {
    const auto any_turn = [&] {
      return std::polar(1.0, random.uniform(0.0, 2 * std::numbers::pi));
    };
    const double tilt = std::sqrt(LogUniform(random, 1, 2.2));
    const double scale = LogUniform(random, 0.7, 1.2);
    const Position centre(scene.cols / 2.0, scene.rows / 2.0);
    const Homography map = Homography::Similarity(scale * any_turn(), centre) *
                           Homography{.a = tilt, .d = 1 / tilt} *
                           Homography::Similarity(any_turn()) * Homography::Similarity(1, -centre);
    const std::vector<Point> others = PointsOf(
        Rephotograph(scene, {map.a, map.b, map.x, map.c, map.d, map.y}, random), 800, 0.6F);
    for (const auto& [frame, harmonics] : PointsOf(scene, 300, 1)) {
      const Position half(0.5, 0.5);
      const Position place = map(Position(frame.centre) - half) + half;
      const Position axis = Stretched(map.Near(0), frame.axis);
      const auto is_same = [&](const Point& other) {
        return Length(Position(other.frame.centre) - place) < Length(axis) &&
               Length(Position(other.frame.axis) / axis - 1.0) < 0.4;
      };
      points.push_back(AsRow(harmonics));
      if (const auto same = std::ranges::find_if(others, is_same); same != others.end()) {
        differences.push_back(cv::Mat(AsRow(harmonics) - AsRow(same->harmonics)));
      }
    }
  }

  static cv::Mat AsRow(const Harmonics& harmonics) {
    return cv::Mat(1, kTerms * kSeries, CV_32F, const_cast<float*>(harmonics[0].data())).clone();
  }

  cv::Mat points;
  cv::Mat differences;
};

// Fits the bits of one parity. A mirror image is as likely as its original, so odd ones have no
// bias.
void Fit(const Samples& samples, bool odd, Projection& projection) {
  std::vector<int> rows;
  for (int row = 0; row < kTerms * kSeries; ++row) {
    if (IsOdd(row / kSeries, row % kSeries) == odd) rows.push_back(row);
  }
  const auto select = [&](const cv::Mat& all) {
    cv::Mat some(all.rows, static_cast<int>(rows.size()), CV_32F);
    for (int i = 0; i < some.cols; ++i) all.col(rows[i]).copyTo(some.col(i));
    return some;
  };
  const cv::Mat points = select(samples.points);
  cv::Mat mean = cv::Mat::zeros(1, points.cols, CV_64F);
  if (!odd) cv::reduce(points, mean, 0, cv::REDUCE_AVG, CV_64F);
  cv::Mat total;
  cv::Mat within;
  cv::mulTransposed(points, total, true, mean, 1.0 / points.rows, CV_64F);
  cv::mulTransposed(select(samples.differences), within, true, {}, 0.5 / samples.differences.rows,
                    CV_64F);
  // Photographs vary in ways that these pictures do not.
  within += cv::Mat::eye(within.size(), CV_64F) * (0.4 * cv::trace(within)[0] / within.rows);

  cv::Mat values;
  cv::Mat whitening;
  cv::eigen(within, values, whitening);
  for (int i = 0; i < whitening.rows; ++i) whitening.row(i) /= std::sqrt(values.at<double>(i));
  cv::Mat directions;
  cv::eigen(cv::Mat(whitening * total * whitening.t()), values, directions);
  directions = directions * whitening;
  for (int bit = 0; bit < kCodeBits / 2; ++bit) {
    // For normal variables with this correlation, by the logistic approximation of their integral.
    const double variance = values.at<double>(bit);
    const double correlation = 1 - 1 / variance;
    const int column = kCodeBits / 2 - 1 - bit;
    const cv::Mat weights =
        directions.row(bit) *
        (1.7 * correlation / std::sqrt(variance * (1 - correlation * correlation)));
    for (int i = 0; i < weights.cols; ++i) {
      projection[rows[i]][column] = static_cast<float>(weights.at<double>(i));
    }
    if (!odd) projection.back()[column] = static_cast<float>(-weights.dot(mean));
  }
}

void Print(const Projection& projection) {
  fmt::print(
      "// Written by bench/fit_projection.cc.\n\n#include \"core/features/keypoints/code.h\"\n\n"
      "namespace bocage::keypoints {{\n\n// clang-format off\nconst ProjectionTable "
      "kProjectionTable = {{{{\n");
  for (const auto& row : projection) {
    std::vector<int64_t> steps;
    for (const float weight : row) steps.push_back(std::lround(weight * kProjectionSteps));
    fmt::print("{{{}}},\n", fmt::join(steps, ","));
  }
  fmt::print("}}}};\n// clang-format on\n\n}}  // namespace bocage::keypoints\n");
}

}  // namespace
}  // namespace bocage::keypoints

int main() {
  namespace keypoints = bocage::keypoints;
  constexpr int kScenes = 1000;
  cv::RNG random(1);
  keypoints::Samples samples;
  for (int i = 0; i < kScenes; ++i) samples.AddPairOfViews(keypoints::DeadLeaves(random), random);
  keypoints::Projection projection{};
  for (const bool odd : {false, true}) keypoints::Fit(samples, odd, projection);
  keypoints::Print(projection);
}
