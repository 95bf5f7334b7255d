#include "core/image/homography.h"

#include <algorithm>

namespace bocage {
namespace {

using Polygon = std::vector<Position>;

// The part of a convex polygon where `depth`, which is linear, is not negative (Sutherland and
// Hodgman).
template <typename Depth>
Polygon Clip(const Polygon& polygon, Depth depth) {
  Polygon clipped;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Position from = polygon[i];
    const Position to = polygon[(i + 1) % polygon.size()];
    if (depth(from) >= 0) clipped.push_back(from);
    if (depth(from) * depth(to) < 0) {
      clipped.push_back(from + (to - from) * (depth(from) / (depth(from) - depth(to))));
    }
  }
  return clipped;
}

}  // namespace

Affine Homography::Near(Position p) const {
  const Position to = (*this)(p);
  const double inverse = 1 / Depth(p);
  Affine near{(a - g * to.real()) * inverse, (b - h * to.real()) * inverse,
              (c - g * to.imag()) * inverse, (d - h * to.imag()) * inverse};
  const Position shift = to - Stretched(near, p);
  near.x = shift.real();
  near.y = shift.imag();
  return near;
}

Homography Homography::Inverse() const {
  const double s = 1 / (a * (d * w - y * h) - b * (c * w - y * g) + x * (c * h - d * g));
  return {s * (d * w - y * h), s * (x * h - b * w), s * (b * y - x * d),
          s * (y * g - c * w), s * (a * w - x * g), s * (x * c - a * y),
          s * (c * h - d * g), s * (b * g - a * h), s * (a * d - b * c)};
}

Homography Homography::operator*(const Homography& other) const {
  const Homography& o = other;
  return {a * o.a + b * o.c + x * o.g, a * o.b + b * o.d + x * o.h, a * o.x + b * o.y + x * o.w,
          c * o.a + d * o.c + y * o.g, c * o.b + d * o.d + y * o.h, c * o.x + d * o.y + y * o.w,
          g * o.a + h * o.c + w * o.g, g * o.b + h * o.d + w * o.h, g * o.x + h * o.y + w * o.w};
}

CommonRegion CommonRegion::Of(Position size, const Homography& map, Position other_size) {
  // Undivided coordinates are linear, so a corner past the horizon needs no special care.
  const auto across = [&](Position p) { return map.x + map.a * p.real() + map.b * p.imag(); };
  const auto down = [&](Position p) { return map.y + map.c * p.real() + map.d * p.imag(); };
  Polygon outline = Clip(Clip({0, size.real(), size, {0, size.imag()}}, across), down);
  outline = Clip(outline, [&](Position p) { return other_size.real() * map.Depth(p) - across(p); });
  outline = Clip(outline, [&](Position p) { return other_size.imag() * map.Depth(p) - down(p); });
  if (outline.size() < 3) return {};

  double twice_area = 0;
  float left = 1;
  float top = 1;
  float right = 0;
  float bottom = 0;
  for (size_t i = 0; i < outline.size(); ++i) {
    twice_area += (std::conj(outline[i]) * outline[(i + 1) % outline.size()]).imag();
    const float x = std::clamp(static_cast<float>(outline[i].real() / size.real()), 0.0F, 1.0F);
    const float y = std::clamp(static_cast<float>(outline[i].imag() / size.imag()), 0.0F, 1.0F);
    left = std::min(left, x);
    top = std::min(top, y);
    right = std::max(right, x);
    bottom = std::max(bottom, y);
  }
  return {outline, Box::Between(left, top, right, bottom), twice_area / 2 / AreaOf(size)};
}

}  // namespace bocage
