#include "core/copies/alignment.h"

#include <array>
#include <cmath>

namespace bocage::copies {
namespace {

// Normal equations in a small motion of the query: growth, turn, and shifts across and down.
class Equations {
 public:
  using Vector = std::array<double, 4>;

  // Adds one cell's wish to move, at `offset` from the centre of growth and turn.
  void Add(const CellPair& pair, Position offset) {
    // Sensor noise, summed over a cell.
    constexpr double kCellNoise = Cell::kPixels;
    const Cell& a = pair.query;
    const Cell& b = pair.stored;
    const double energy = Dot(a.tone, a.tone) + kCellNoise;
    const double other_energy = Dot(b.tone, b.tone) + kCellNoise;
    const double likeness = Dot(a.tone, b.tone) / std::sqrt(energy * other_energy);
    if (likeness <= 0) return;

    const auto gain = static_cast<float>(std::sqrt(energy / other_energy));
    Cell mixed;
    for (int i = 0; i < Cell::kPixels; ++i) {
      mixed.tone[i] = a.tone[i] - gain * b.tone[i];
      mixed.across[i] = (a.across[i] + gain * b.across[i]) / 2;
      mixed.down[i] = (a.down[i] + gain * b.down[i]) / 2;
    }
    const double weight = likeness * likeness / (energy * (1.05 - likeness));
    const double xx = weight * Dot(mixed.across, mixed.across);
    const double xy = weight * Dot(mixed.across, mixed.down);
    const double yy = weight * Dot(mixed.down, mixed.down);
    const double pull_x = weight * Dot(mixed.across, mixed.tone);
    const double pull_y = weight * Dot(mixed.down, mixed.tone);
    const Vector x = {offset.real(), -offset.imag(), 1, 0};
    const Vector y = {offset.imag(), offset.real(), 0, 1};
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        left_[i][j] += xx * x[i] * x[j] + xy * (x[i] * y[j] + y[i] * x[j]) + yy * y[i] * y[j];
      }
      right_[i] += pull_x * x[i] + pull_y * y[i];
    }
  }

  // Gauss and Jordan's elimination. The damping keeps still what the cells do not determine.
  Vector Solve() && {
    constexpr Vector kDamping = {10, 10, 0.1, 0.1};
    for (int i = 0; i < 4; ++i) left_[i][i] += kDamping[i];
    for (int i = 0; i < 4; ++i) {
      for (int row = 0; row < 4; ++row) {
        if (row == i) continue;
        const double multiple = left_[row][i] / left_[i][i];
        for (int j = 0; j < 4; ++j) left_[row][j] -= multiple * left_[i][j];
        right_[row] -= multiple * right_[i];
      }
    }
    for (int i = 0; i < 4; ++i) right_[i] /= left_[i][i];
    return right_;
  }

 private:
  std::array<Vector, 4> left_{};
  Vector right_{};
};

}  // namespace

Similarity Realign(const Layer& query, const Similarity& onto, std::span<const CellPair> pairs) {
  if (pairs.empty()) return onto;
  Position centre = 0;
  for (const CellPair& pair : pairs) centre += pair.centre / static_cast<double>(pairs.size());
  const double pitch = (query.pitch.real() + query.pitch.imag()) / 2;
  Equations equations;
  for (const CellPair& pair : pairs) equations.Add(pair, (pair.centre - centre) / pitch);
  const auto [growth, turn, across, down] = std::move(equations).Solve();

  const Position change(growth, turn);
  return {onto.flips, onto.factor * onto.Flip(1.0 + change),
          onto(pitch * Position(across, down) - change * centre)};
}

}  // namespace bocage::copies
