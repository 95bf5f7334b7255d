#include "tests/support/pictures.h"

#include <cmath>

namespace bocage::test {
namespace {

// The shape fills the square from -1 to 1.
bool IsInside(std::string_view name, double x, double y) {
  if (std::abs(x) > 1 || std::abs(y) > 1) return false;
  if (name == "cross") return std::abs(x) < 0.25 || std::abs(y) < 0.25;
  if (name == "ring") return std::abs(std::hypot(x, y) - 0.75) < 0.25;
  if (name == "stripes") return std::cos(3 * M_PI * (x + y)) > 0;
  if (name == "dots") return std::cos(4 * M_PI * x) + std::cos(4 * M_PI * y) > 1;
  return 2 * std::abs(y) < 1 - x;
}

}  // namespace

Picture Noise(int width, int height, int channels, Random& random) {
  Picture picture(width, height, channels);
  for (uint8_t& level : picture.pixels) level = random.Below(256);
  return picture;
}

Picture Blobs(int width, int height, int channels, Random& random) {
  Picture picture(width, height, channels);
  for (int blob = 0; blob < 60; ++blob) {
    const int centre_x = random.Below(width);
    const int centre_y = random.Below(height);
    const int radius = 1 + (width + height) / (2 + blob / 2);
    const Picture colour = Noise(1, 1, channels, random);
    for (int y = std::max(0, centre_y - radius); y < std::min(height, centre_y + radius); ++y) {
      for (int x = std::max(0, centre_x - radius); x < std::min(width, centre_x + radius); ++x) {
        if (blob % 2 == 1 && std::hypot(x - centre_x, y - centre_y) > radius) continue;
        std::ranges::copy(colour.pixels, &picture.Row(y)[x * channels]);
      }
    }
  }
  return picture;
}

Picture Shape(std::string_view name, int side, Random& random) {
  const double radius = side * random.Between(30, 40) / 100.0;
  const double centre_x = side * random.Between(44, 56) / 100.0;
  const double centre_y = side * random.Between(44, 56) / 100.0;
  const int light = random.Between(180, 240);
  Picture picture(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const bool inside = IsInside(name, (x - centre_x) / radius, (y - centre_y) / radius);
      picture.Row(y)[x] = (inside ? light : 20) + random.Below(4);
    }
  }
  return picture;
}

Picture Clutter(int width, int height, Random& random) {
  Picture picture = Blobs(width, height, 1, random);
  for (uint8_t& level : picture.pixels) level = level * 5 / 8;
  return picture;
}

void Paint(std::string_view name, int left, int top, int side, Picture& grey) {
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (!IsInside(name, (2 * x + 1.0) / side - 1, (2 * y + 1.0) / side - 1)) continue;
      grey.Row(top + y)[left + x] = 215;
    }
  }
}

}  // namespace bocage::test
