// Plane geometry in complex numbers. Pixel (0, 0) spans 0 to 1 on both axes, and y runs down, so
// positive angles are clockwise.
#pragma once

#include <cmath>
#include <complex>

namespace bocage::copies {

// Also the size of a picture: its far corner.
using Position = std::complex<double>;

// Unlike std::norm and std::abs, these are quick, and the same in every C library.
inline double SquaredLength(Position p) { return p.real() * p.real() + p.imag() * p.imag(); }
inline double Length(Position p) { return std::sqrt(SquaredLength(p)); }

// Swaps top and bottom if `flips`, then turns and scales, then shifts.
struct Similarity {
  Position Flip(Position p) const { return flips ? std::conj(p) : p; }
  Position operator()(Position p) const { return factor * Flip(p) + shift; }

  Similarity Inverse() const {
    const Position inverse = Flip(std::conj(factor) / SquaredLength(factor));
    return {flips, inverse, -inverse * Flip(shift)};
  }

  double scale() const { return Length(factor); }

  bool flips = false;
  Position factor = 1;
  Position shift = 0;
};

// A part of a picture, as shares of its width and height.
struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  bool operator==(const Box&) const = default;
};

// The part of one picture that a similarity takes into another.
struct Overlap {
  static Overlap Of(Position size, const Similarity& onto, Position other_size);

  Box bounds;
  double share = 0;  // Of the picture's area.
};

}  // namespace bocage::copies
