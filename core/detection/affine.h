#pragma once

#include "core/base/portable_math.h"

namespace bocage::detection {

// Takes a point (u, v) to (x + a u + b v, y + c u + d v). Both are in pixels, from the top left.
struct Affine {
  // Scales each way, and then turns clockwise by `angle` radians.
  static Affine Turning(double angle, double across = 1, double down = 1) {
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

}  // namespace bocage::detection
