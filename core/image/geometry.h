// Boxes and transforms. Pixel (0, 0) spans 0 to 1 on both axes, and y runs down.
#pragma once

#include <algorithm>

#include "core/base/portable_math.h"

namespace bocage {

struct Pixel {
  int x;
  int y;

  auto operator<=>(const Pixel&) const = default;
};

// A block of whole pixels. `right` and `bottom` are exclusive.
struct Rect {
  bool Contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }

  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

// An axis-aligned box with its centre at (x, y).
struct Box {
  static constexpr Box Between(float left, float top, float right, float bottom) {
    return {(left + right) / 2, (top + bottom) / 2, right - left, bottom - top};
  }

  float left() const { return x - width / 2; }
  float right() const { return x + width / 2; }
  float top() const { return y - height / 2; }
  float bottom() const { return y + height / 2; }
  float area() const { return width * height; }
  float longer_side() const { return std::max(width, height); }

  bool operator==(const Box&) const = default;

  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
};

inline float IntersectionArea(const Box& a, const Box& b) {
  return std::max(0.0F, std::min(a.right(), b.right()) - std::max(a.left(), b.left())) *
         std::max(0.0F, std::min(a.bottom(), b.bottom()) - std::max(a.top(), b.top()));
}

// The area of their intersection over that of their union.
inline float IoU(const Box& a, const Box& b) {
  const float shared = IntersectionArea(a, b);
  return shared / (a.area() + b.area() - shared);
}

// The share of the smaller box that lies within the other.
inline float IntersectionOverSmaller(const Box& a, const Box& b) {
  return IntersectionArea(a, b) / std::min(a.area(), b.area());
}

// Maps (u, v) to (x + a u + b v, y + c u + d v).
struct Affine {
  // Scales each way, and then rotates clockwise by `angle` radians.
  static Affine Rotation(double angle, double across = 1, double down = 1) {
    const double cos = portable::Cos(angle);
    const double sin = portable::Sin(angle);
    return {across * cos, -down * sin, across * sin, down * cos};
  }

  double determinant() const { return a * d - b * c; }

  Affine Inverse() const {
    const double area = determinant();
    return {
        d / area, -b / area, -c / area, a / area, (b * y - d * x) / area, (c * x - a * y) / area};
  }

  double a = 1;
  double b = 0;
  double c = 0;
  double d = 1;
  double x = 0;
  double y = 0;
};

}  // namespace bocage
