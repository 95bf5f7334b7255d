#include "core/features/keypoints/cells.h"

#include <algorithm>
#include <numeric>

#include "core/image/filters.h"
#include "core/image/resample.h"

namespace bocage::keypoints {
namespace {

// A cell's values lie between its samples.
constexpr int kSamples = Cell::kSide + 1;
using Samples = float[kSamples][kSamples];

// Adds column by column, which the compiler can do in vectors without changing the result.
template <typename Term>
float Sum(Term term) {
  std::array<float, Cell::kSide> columns{};
  for (int row = 0; row < Cell::kPixels; row += Cell::kSide) {
    for (int x = 0; x < Cell::kSide; ++x) columns[x] += term(row + x);
  }
  return std::accumulate(columns.begin(), columns.end(), 0.0F);
}

void Fill(const Samples& samples, Cell& cell) {
  for (int y = 0; y < Cell::kSide; ++y) {
    const float* above = samples[y];
    const float* below = samples[y + 1];
    for (int x = 0; x < Cell::kSide; ++x) {
      const int i = y * Cell::kSide + x;
      cell.tone[i] = (above[x] + above[x + 1] + below[x] + below[x + 1]) / 4;
      cell.across[i] = (above[x + 1] - above[x] + below[x + 1] - below[x]) / 2;
      cell.down[i] = (below[x] - above[x] + below[x + 1] - above[x + 1]) / 2;
    }
  }
  for (Cell::Values* values : {&cell.tone, &cell.across, &cell.down}) {
    const float mean = Sum([&](int i) { return (*values)[i]; }) / Cell::kPixels;
    for (float& value : *values) value -= mean;
  }
}

bool Contains(const Plane& plane, Position p) {
  return p.real() >= 0 && p.imag() >= 0 && p.real() <= plane.width() - 1 &&
         p.imag() <= plane.height() - 1;
}

}  // namespace

Layer Layer::Of(const Picture& grey, Position pitch) {
  // Hides noise, and the differences between resampling filters.
  constexpr double kBlur = 0.8;
  const int width = std::max(2, static_cast<int>(std::lround(grey.width / pitch.real())));
  const int height = std::max(2, static_cast<int>(std::lround(grey.height / pitch.imag())));
  Layer layer;
  Resample(grey, width, height, layer.plane);
  Blur(layer.plane, kBlur, layer.plane);
  layer.pitch = {static_cast<double>(grey.width) / width,
                 static_cast<double>(grey.height) / height};
  layer.origin = layer.pitch / 2.0;
  return layer;
}

Layer Layer::Halved() const {
  Layer halved = {{}, origin, 2.0 * pitch};
  Reduce(plane, halved.plane);
  return halved;
}

Position Layer::ToPlane(Position p) const {
  return {(p - origin).real() / pitch.real(), (p - origin).imag() / pitch.imag()};
}

Position Layer::ToPicture(Position p) const {
  return origin + Position(p.real() * pitch.real(), p.imag() * pitch.imag());
}

Position PitchOf(const Affine& to_query, const Affine& to_other, double pitch) {
  const auto along = [&](Position axis) {
    return std::max(
        {1.0, pitch / Length(Stretched(to_query, axis)), 1 / Length(Stretched(to_other, axis))});
  };
  return {along({1, 0}), along({0, 1})};
}

float Dot(const Cell::Values& a, const Cell::Values& b) {
  return Sum([&](int i) { return a[i] * b[i]; });
}

void CutCells(const Layer& query, const Homography& transform, const Layer& stored,
              std::vector<CellPair>& pairs) {
  constexpr double kSide = Cell::kSide;
  const auto map = [&](Position p) { return stored.ToPlane(transform(query.ToPicture(p))); };
  // What does not fill a cell is left at both edges alike.
  const int first_left = (query.plane.width() - 1) % Cell::kSide / 2;
  const int first_top = (query.plane.height() - 1) % Cell::kSide / 2;
  pairs.clear();
  for (int top = first_top; top + kSamples <= query.plane.height(); top += Cell::kSide) {
    for (int left = first_left; left + kSamples <= query.plane.width(); left += Cell::kSide) {
      const Position corner = map(Position(left, top));
      const Position across = (map(Position(left + kSide, top)) - corner) / kSide;
      const Position down = (map(Position(left, top + kSide)) - corner) / kSide;
      const std::array corners = {corner, corner + kSide * across, corner + kSide * down,
                                  corner + kSide * (across + down)};
      if (!std::ranges::all_of(corners, [&](Position p) { return Contains(stored.plane, p); })) {
        continue;
      }
      CellPair& pair = pairs.emplace_back();
      pair.centre = query.ToPicture({left + kSide / 2, top + kSide / 2});
      Samples samples;
      for (int y = 0; y < kSamples; ++y) {
        std::copy_n(query.plane.Row(top + y) + left, kSamples, samples[y]);
      }
      Fill(samples, pair.query);
      for (int y = 0; y < kSamples; ++y) {
        std::complex<float> p(corner + static_cast<double>(y) * down);
        for (int x = 0; x < kSamples; ++x, p += std::complex<float>(across)) {
          samples[y][x] = Interpolate(stored.plane, p.real(), p.imag());
        }
      }
      Fill(samples, pair.stored);
    }
  }
}

}  // namespace bocage::keypoints
