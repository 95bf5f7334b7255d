#include "tests/reference/fisher.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bocage::reference {
namespace {

using Channels = std::array<double, fisher::kCellChannels>;

double Opponent(const Picture& colour, int x, int y, int channel) {
  const uint8_t* rgb =
      colour.Row(std::clamp(y, 0, colour.height - 1)) + 3 * std::clamp(x, 0, colour.width - 1);
  if (channel == 0) return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
  return channel == 1 ? rgb[0] - rgb[1] : (rgb[0] + rgb[1]) / 2.0 - rgb[2];
}

// A gradient is a sum of the two directions on either side of it.
void AddEdge(double dx, double dy, Channels& cell) {
  constexpr double kStep = std::numbers::pi / 4;
  const double angle = std::atan2(dy, dx) + 2 * std::numbers::pi;
  const int before = static_cast<int>(angle / kStep);
  const double length = std::hypot(dx, dy) / std::sin(kStep) / 4;
  cell[before % 8] += length * std::sin((before + 1) * kStep - angle);
  cell[(before + 1) % 8] += length * std::sin(angle - before * kStep);
}

Channels SharpCell(const Picture& colour, fisher::CellKind kind, int column, int row) {
  Channels cell{};
  for (int pixel = 0; pixel < 4; ++pixel) {
    const auto at = [&](int right, int down, int channel) {
      return Opponent(colour, 2 * column + pixel % 2 + right, 2 * row + pixel / 2 + down, channel);
    };
    if (kind == fisher::kEdgeCells) {
      AddEdge(at(1, 0, 0) - at(-1, 0, 0), at(0, 1, 0) - at(0, -1, 0), cell);
    } else if (kind == fisher::kPixelCells) {
      cell[pixel] = 2 * at(0, 0, 0);
      for (const int c : {1, 2}) cell[3 + c] += at(0, 0, c);
    } else {
      for (const int c : {0, 1, 2}) cell[c] += at(0, 0, c) / 4;
      if (pixel < 2) cell[4] += std::abs(at(0, 0, 0) - at(1 - 2 * pixel, 1, 0)) / 2;
    }
  }
  return cell;
}

}  // namespace

std::vector<int32_t> Multiply(const std::vector<int16_t>& left, const std::vector<int16_t>& right,
                              int rows, int depth, int columns) {
  std::vector<int32_t> product(rows * columns);
  for (int i = 0; i < rows * columns; ++i) {
    for (int k = 0; k < depth; ++k)
      product[i] += left[i / columns * depth + k] * right[k * columns + i % columns];
  }
  return product;
}

std::vector<Channels> Cells(const Picture& colour, fisher::CellKind kind) {
  const int side = colour.width / 2;
  std::vector<Channels> cells(side * side);
  for (int i = 0; i < side * side; ++i) {
    if (kind == fisher::kPixelCells) {
      cells[i] = SharpCell(colour, kind, i % side, i / side);
      continue;
    }
    for (int v = -1; v <= 1; ++v) {
      for (int u = -1; u <= 1; ++u) {
        const Channels near = SharpCell(colour, kind, std::clamp(i % side + u, 0, side - 1),
                                        std::clamp(i / side + v, 0, side - 1));
        for (int c = 0; c < fisher::kCellChannels; ++c)
          cells[i][c] += near[c] * (2 - std::abs(u)) * (2 - std::abs(v)) / 16;
      }
    }
    for (double& value : cells[i])
      value = std::copysign(64 * (std::sqrt(std::abs(value) + 1) - 1), value);
  }
  return cells;
}

int NearestCentre(const std::vector<fisher::Point>& centres, const fisher::Point& point) {
  int nearest = 0;
  int best = INT32_MIN;
  for (int code = 0; code < std::ssize(centres); ++code) {
    int product = 0;
    int squares = 0;
    for (int j = 0; j < fisher::kDimensions; ++j) {
      product += centres[code][j] * point[j];
      squares += centres[code][j] * centres[code][j];
    }
    if (product - squares / 2 < best) continue;
    best = product - squares / 2;
    nearest = code;
  }
  return nearest;
}

std::vector<double> FisherVector(const fisher::Codebook& book,
                                 const std::vector<fisher::Point>& points,
                                 const std::vector<fisher::Patch>& patches) {
  constexpr int kSize = fisher::kDimensions;
  const std::vector<fisher::Point>& centres = book.quantiser.centres();
  std::vector<double> vector(centres.size() * 2 * kSize);
  for (size_t i = 0; i < points.size(); ++i) {
    const int code = NearestCentre(centres, points[i]);
    const double weight = patches[i].weight * book.rarities[code];
    for (int j = 0; j < kSize; ++j) {
      const double z =
          (points[i][j] - centres[code][j]) * double{book.precisions[code * kSize + j]};
      vector[2 * code * kSize + j] += weight * z;
      vector[(2 * code + 1) * kSize + j] += weight * 0.707 * (z * z - 1);
    }
  }
  double squares = 0;
  for (double& value : vector) {
    value = std::copysign(std::pow(std::abs(value), 0.375), value);
    squares += value * value;
  }
  for (double& value : vector) value *= fisher::kVectorLength / std::sqrt(squares);
  return vector;
}

}  // namespace bocage::reference
