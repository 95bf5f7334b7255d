// What the forest looks at: a square window on a picture.
#pragma once

#include <array>
#include <cstdint>

#include "core/base/picture.h"
#include "core/forest/anchored/settings.h"
#include "core/forest/anchored/source.h"

namespace bocage::anchored {

// Takes a point (u, v) of the view to (x + a u + b v, y + c u + d v) in the picture. Both run from
// -0.5 to 0.5 each way, whatever their shape.
struct Pose {
  static Pose Window(double zoom, double centre_x, double centre_y) {
    return {zoom, 0, 0, zoom, centre_x, centre_y};
  }

  double a = 1;
  double b = 0;
  double c = 0;
  double d = 1;
  double x = 0;
  double y = 0;
};

// In a view's pixels; right and bottom lie just outside.
struct Box {
  bool Contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }

  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

// Samples at 16.16 fixed-point places: (x, y) for pixel (0, 0), and so much more for each step.
struct Sampling {
  int32_t x;
  int32_t y;
  int32_t x_across;
  int32_t y_across;
  int32_t x_down;
  int32_t y_down;
};

// Fills a box of `grey`, no wider than a large view, bilinearly. The source's edges repeat.
void Warp(const Source& source, const Sampling& sampling, const Box& box, Picture& grey);

// Sets each level to (gain * level + grain * noise + offset) / 64. The count is a multiple of 32.
void Relight(uint8_t* levels, const int8_t* noise, int count, int gain, int grain, int offset);

struct View {
  static constexpr int kChromaSide = 32;

  // Draws the whole view.
  void Draw(const Optics& optics, const Source& source, const Pose& pose, bool in_colour = true);
  // Draws over part of it.
  void DrawOver(const Optics& optics, const Source& source, const Pose& pose, bool in_colour,
                const Box& box);

  Picture grey;
  std::array<Chroma, kChromaSide * kChromaSide> chroma;  // Only if the optics see colour.
};

}  // namespace bocage::anchored
