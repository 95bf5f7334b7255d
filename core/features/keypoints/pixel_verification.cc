#include "core/features/keypoints/pixel_verification.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <span>
#include <vector>

#include "core/features/keypoints/agreement.h"
#include "core/features/keypoints/cells.h"
#include "core/image/filters.h"

namespace bocage::keypoints {
namespace {

// The overlap is compared at this many pixels, unless either picture has fewer there.
constexpr double kComparedArea = 16000;
constexpr double kCountedArea = 10000;
constexpr int kLayers = 3;
// Steps of alignment in each layer, from the finest.
constexpr std::array<int, kLayers> kSteps = {1, 2, 3};

constexpr size_t kMinCells = 6;
constexpr double kMinExtent = 0.6;
constexpr double kMinFidelity = 0.65;

// The normal equations for a small affine change: scale, rotation, translation, and two shears.
class Equations {
 public:
  // Adds one cell's residuals. `offset` is from the centre of scaling and rotation to the cell.
  void Add(const CellPair& pair, Position offset) {
    // Sensor noise, summed over a cell.
    constexpr double kCellNoise = Cell::kPixels;
    const Cell& a = pair.query;
    const Cell& b = pair.stored;
    const double energy = Dot(a.tone, a.tone) + kCellNoise;
    const double other_energy = Dot(b.tone, b.tone) + kCellNoise;
    const double correlation = Dot(a.tone, b.tone) / std::sqrt(energy * other_energy);
    if (correlation <= 0) return;

    const auto gain = static_cast<float>(std::sqrt(energy / other_energy));
    Cell mixed;
    for (int i = 0; i < Cell::kPixels; ++i) {
      mixed.tone[i] = a.tone[i] - gain * b.tone[i];
      mixed.across[i] = (a.across[i] + gain * b.across[i]) / 2;
      mixed.down[i] = (a.down[i] + gain * b.down[i]) / 2;
    }
    const double weight = correlation * correlation / (energy * (1.05 - correlation));
    const double xy = Dot(mixed.across, mixed.down);
    const cv::Matx22d tensor(Dot(mixed.across, mixed.across), xy, xy, Dot(mixed.down, mixed.down));
    const cv::Vec2d residual(Dot(mixed.across, mixed.tone), Dot(mixed.down, mixed.tone));
    const double x = offset.real();
    const double y = offset.imag();
    const cv::Matx<double, 2, 6> jacobian(x, -y, 1, 0, x, y, y, x, 0, 1, -y, x);
    left_ += weight * jacobian.t() * tensor * jacobian;
    right_ += weight * jacobian.t() * residual;
  }

  cv::Vec6d Solve() const { return left_.solve(right_, cv::DECOMP_LU); }

 private:
  // Starts with a damping, which keeps still what the cells do not determine.
  cv::Matx66d left_ = cv::Matx66d::diag({10, 10, 0.1, 0.1, 30, 30});
  cv::Vec6d right_;
};

// One Lucas-Kanade step: improves `transform`, with which `pairs` were cut from `query`. Brightness
// and contrast are normalised in each cell, and cells that differ, as under a caption, weigh
// little.
Homography RefineAlignment(const Layer& query, const Homography& transform,
                           std::span<const CellPair> pairs) {
  if (pairs.empty()) return transform;
  Position centre = 0;
  for (const CellPair& pair : pairs) centre += pair.centre / static_cast<double>(pairs.size());
  const Homography from_cells =
      Homography::Similarity(1, centre) * Homography::Resizing({1, 1}, query.pitch);
  const Homography to_cells = from_cells.Inverse();
  Equations equations;
  for (const CellPair& pair : pairs) equations.Add(pair, to_cells(pair.centre));
  const cv::Vec6d step = equations.Solve();
  const Homography change{1 + step[0] + step[4], step[5] - step[1],     step[2],
                          step[5] + step[1],     1 + step[0] - step[4], step[3]};
  return transform * from_cells * change * to_cells;
}

// How much sharper the query is than the stored picture, in the median cell where they are alike.
double RelativeSharpness(std::span<const CellPair> pairs) {
  constexpr double kMinEnergy = 16 * Cell::kPixels;
  const auto gradients = [](const Cell& c) {
    return Dot(c.across, c.across) + Dot(c.down, c.down) + 1;
  };
  std::vector<double> ratios;
  for (const auto& [centre, a, b] : pairs) {
    const double energy = Dot(a.tone, a.tone);
    const double other_energy = Dot(b.tone, b.tone);
    if (std::min(energy, other_energy) >= kMinEnergy &&
        Dot(a.tone, b.tone) >= 0.7 * std::sqrt(energy * other_energy)) {
      ratios.push_back(gradients(a) * other_energy / (gradients(b) * energy));
    }
  }
  if (ratios.empty()) return 1;
  const auto median = ratios.begin() + std::ssize(ratios) / 2;
  std::ranges::nth_element(ratios, median);
  return *median;
}

// Cuts the cells after blurring the sharper layer to match, as a copy may be an enlarged thumbnail.
void CutEquallySharpCells(Layer& query, const Homography& transform, Layer& stored,
                          std::vector<CellPair>& pairs) {
  constexpr double kMaxSharper = 1.15;
  CutCells(query, transform, stored, pairs);
  for (const double sigma : {0.6, 0.8, 1.0, 1.2}) {
    const double sharpness = RelativeSharpness(pairs);
    if (std::max(sharpness, 1 / sharpness) <= kMaxSharper) break;
    Plane& sharper = sharpness > 1 ? query.plane : stored.plane;
    Blur(sharper, sigma, sharper);
    CutCells(query, transform, stored, pairs);
  }
}

std::array<Layer, kLayers> Pyramid(const Picture& grey, Position pitch) {
  std::array<Layer, kLayers> layers = {Layer::Of(grey, pitch)};
  for (int i = 1; i < kLayers; ++i) layers[i] = layers[i - 1].Halved();
  return layers;
}

// How far a map is from one that only turns, mirrors and stretches along a picture's sides.
double Skew(const Affine& m) {
  const double of_columns = (m.a * m.b + m.c * m.d) / (Length({m.a, m.c}) * Length({m.b, m.d}));
  const double of_rows = (m.a * m.c + m.b * m.d) / (Length({m.a, m.b}) * Length({m.c, m.d}));
  return std::min(std::abs(of_columns), std::abs(of_rows));
}

// Whether a map could lay a picture on its copy.
bool IsPlausible(Position query_size, const Homography& map, Position stored_size,
                 double max_skew) {
  constexpr double kMinOfOne = 0.55;
  constexpr double kMinOfBoth = 0.04;
  const double of_query = CommonRegion::Of(query_size, map, stored_size).share;
  const double of_stored = CommonRegion::Of(stored_size, map.Inverse(), query_size).share;
  return std::max(of_query, of_stored) >= kMinOfOne &&
         std::min(of_query, of_stored) >= kMinOfBoth && Skew(map.Near(0)) <= max_skew;
}

}  // namespace

std::optional<Homography> AsCopyMap(Position query_size, const Homography& rough,
                                    Position stored_size, double min_share) {
  constexpr double kMaxRoughSkew = 0.06;
  constexpr double kMaxPerspective = 1.12;
  const CommonRegion overlap = CommonRegion::Of(query_size, rough, stored_size);
  if (overlap.outline.empty()) return std::nullopt;
  const auto depth = [&](Position corner) { return rough.Depth(corner); };
  const auto [nearest, farthest] = std::ranges::minmax(overlap.outline, {}, depth);
  const Affine near =
      rough.Near({overlap.bounds.x * query_size.real(), overlap.bounds.y * query_size.imag()});
  const Homography map{near.a, near.b, near.x, near.c, near.d, near.y};
  const double share =
      std::min(overlap.share, CommonRegion::Of(stored_size, map.Inverse(), query_size).share);
  if (share < min_share || depth(farthest) > kMaxPerspective * depth(nearest) ||
      !IsPlausible(query_size, map, stored_size, kMaxRoughSkew)) {
    return std::nullopt;
  }
  return map;
}

std::optional<PixelMatch> VerifyPixels(const Picture& query, const Homography& rough,
                                       const Picture& stored) {
  constexpr double kMaxSkew = 0.015;
  const Position size = SizeOf(query);
  const double area = CommonRegion::Of(size, rough, SizeOf(stored)).share * AreaOf(size);
  const double pitch = std::max(std::sqrt(area / kComparedArea), 1.0);
  const Affine back = rough.Inverse().Near(0);
  auto query_layers = Pyramid(query, PitchOf({}, rough.Near(0), pitch));
  auto stored_layers = Pyramid(stored, PitchOf(back, back, pitch));
  static thread_local std::vector<CellPair> pairs;
  Homography map = rough;
  for (int layer = kLayers - 1; layer >= 0; --layer) {
    for (int step = 0; step < kSteps[layer]; ++step) {
      CutCells(query_layers[layer], map, stored_layers[layer], pairs);
      if (pairs.size() >= kMinCells) map = RefineAlignment(query_layers[layer], map, pairs);
    }
  }
  if (!IsPlausible(size, map, SizeOf(stored), kMaxSkew)) return std::nullopt;

  CutEquallySharpCells(query_layers[0], map, stored_layers[0], pairs);
  const CommonRegion overlap = CommonRegion::Of(size, map, SizeOf(stored));
  const Agreement agreement = Agreement::Of(pairs, size, overlap.bounds);
  if (agreement.cells < kMinCells || agreement.extent < kMinExtent ||
      agreement.fidelity < kMinFidelity) {
    return std::nullopt;
  }
  // Of two equally faithful copies, the one that is cropped less ranks first.
  const double framing =
      overlap.share * CommonRegion::Of(SizeOf(stored), map.Inverse(), size).share;
  return PixelMatch{map, static_cast<float>(agreement.correlation * (0.95 + 0.05 * framing))};
}

size_t CountAlikeCells(const Picture& query, const Homography& map, const Picture& stored) {
  const Position size = SizeOf(query);
  const CommonRegion overlap = CommonRegion::Of(size, map, SizeOf(stored));
  if (overlap.outline.empty()) return 0;
  const Affine near = map.Near({overlap.bounds.x * size.real(), overlap.bounds.y * size.imag()});
  const double pitch = std::max(std::sqrt(overlap.share * AreaOf(size) / kCountedArea), 1.0);
  static thread_local std::vector<CellPair> pairs;
  CutCells(Layer::Of(query, PitchOf({}, near, pitch)), map,
           Layer::Of(stored, PitchOf(near.Inverse(), near.Inverse(), pitch)), pairs);
  return Agreement::Of(pairs, size, overlap.bounds).cells;
}

}  // namespace bocage::keypoints
