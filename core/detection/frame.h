#pragma once

#include <algorithm>

namespace bocage::detection {

// An upright box about a centre, in a scene's pixels. A pixel spans 1 from its coordinates.
struct Frame {
  static Frame Between(float left, float top, float right, float bottom) {
    return {(left + right) / 2, (top + bottom) / 2, right - left, bottom - top};
  }

  float left() const { return x - width / 2; }
  float right() const { return x + width / 2; }
  float top() const { return y - height / 2; }
  float bottom() const { return y + height / 2; }
  float area() const { return width * height; }
  float longer_side() const { return std::max(width, height); }

  bool operator==(const Frame&) const = default;

  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
};

inline float SharedArea(const Frame& a, const Frame& b) {
  return std::max(0.0F, std::min(a.right(), b.right()) - std::max(a.left(), b.left())) *
         std::max(0.0F, std::min(a.bottom(), b.bottom()) - std::max(a.top(), b.top()));
}

// The area of their intersection over that of their union.
inline float Overlap(const Frame& a, const Frame& b) {
  const float shared = SharedArea(a, b);
  return shared / (a.area() + b.area() - shared);
}

}  // namespace bocage::detection
