// Maps between two views of a plane. Positions are complex numbers, which suit turning and scaling.
// As y runs down, positive angles are clockwise.
#pragma once

#include <cmath>
#include <complex>
#include <vector>

#include "core/image/geometry.h"
#include "core/image/picture.h"

namespace bocage {

// Also the size of a picture: its far corner.
using Position = std::complex<double>;

// Unlike std::norm and std::abs, these are quick, and the same in every C library.
template <typename T>
T SquaredLength(std::complex<T> p) {
  return p.real() * p.real() + p.imag() * p.imag();
}
inline double Length(Position p) { return std::sqrt(SquaredLength(p)); }

inline Position SizeOf(const Picture& picture) {
  return {static_cast<double>(picture.width), static_cast<double>(picture.height)};
}
inline double AreaOf(Position size) { return size.real() * size.imag(); }

// Applies the linear part alone.
inline Position Stretched(const Affine& affine, Position p) {
  return {affine.a * p.real() + affine.b * p.imag(), affine.c * p.real() + affine.d * p.imag()};
}

// Maps (u, v) to (x + a u + b v, y + c u + d v) / (w + g u + h v). A point is in front of the
// camera if that divisor is positive.
struct Homography {
  // Turns and scales by `factor`, then shifts.
  static Homography Similarity(Position factor, Position shift = 0) {
    return {factor.real(), -factor.imag(), shift.real(),
            factor.imag(), factor.real(),  shift.imag()};
  }
  // Takes a picture of one size onto one of another.
  static Homography Resizing(Position from, Position to) {
    return {.a = to.real() / from.real(), .d = to.imag() / from.imag()};
  }
  // Swaps left and right in a picture of this width.
  static Homography Mirror(double width) { return {.a = -1, .x = width}; }

  double Depth(Position p) const { return w + g * p.real() + h * p.imag(); }
  Position operator()(Position p) const {
    const double inverse = 1 / Depth(p);
    return {(x + a * p.real() + b * p.imag()) * inverse,
            (y + c * p.real() + d * p.imag()) * inverse};
  }

  // The affine map that it is like around a point.
  Affine Near(Position p) const;
  Homography Inverse() const;
  // First the other, then this.
  Homography operator*(const Homography& other) const;

  bool operator==(const Homography&) const = default;

  double a = 1;
  double b = 0;
  double x = 0;
  double c = 0;
  double d = 1;
  double y = 0;
  double g = 0;
  double h = 0;
  double w = 1;
};

// The part of one picture that a homography takes into another.
struct CommonRegion {
  static CommonRegion Of(Position size, const Homography& map, Position other_size);

  std::vector<Position> outline;  // Convex and clockwise, in the picture's pixels; may be empty.
  Box bounds;                     // In fractions of its width and height.
  double share = 0;               // Of its area.
};

}  // namespace bocage
