#include "core/detection/canvas.h"

#include <algorithm>

namespace bocage::detection {
namespace {

Affine From(Affine pose, int left, int top) {
  pose.x += pose.a * left + pose.b * top;
  pose.y += pose.c * left + pose.d * top;
  return pose;
}

// With the weights 1 2 1, over pixels `step` apart.
void BlurAlong(int step, Picture& plane) {
  const std::vector<uint8_t> sharp = plane.pixels;
  for (size_t i = step; i + step < sharp.size(); ++i) {
    plane.pixels[i] = (sharp[i - step] + 2 * sharp[i] + sharp[i + step] + 2) / 4;
  }
}

// One plane of the paint, from the canvas's (left, top) on, at the size of `layer`.
void DrawPlane(const Paint& paint, size_t plane, int left, int top, Picture& layer) {
  const Planes& planes = *paint.planes;
  planes[planes.size() == 1 ? 0 : plane].Warp(From(paint.pose, left, top), layer);
  std::array<uint8_t, 256> tones;
  for (int level = 0; level < 256; ++level) {
    const int tone = paint.negative ? 255 - level : level;
    tones[level] = std::clamp(static_cast<int>(paint.gains[plane] * tone + paint.offset), 0, 255);
  }
  for (uint8_t& level : layer.pixels) level = tones[level];
}

}  // namespace

Canvas::Canvas(int side, int channels)
    : planes_(channels, Picture(side, side)), owners_(side, side) {}

void Canvas::Fill(const Paint& paint) {
  for (size_t plane = 0; plane < planes_.size(); ++plane)
    DrawPlane(paint, plane, 0, 0, planes_[plane]);
}

void Canvas::Apply(const Paint& paint, const Stencil& stencil, uint8_t owner) {
  constexpr float kFringe = 2;
  const auto clamped = [&](float place) {
    return std::clamp(static_cast<int>(place), 0, owners_.width);
  };
  const int left = clamped(stencil.frame.left() - kFringe);
  const int top = clamped(stencil.frame.top() - kFringe);
  Picture opacity(clamped(stencil.frame.right() + kFringe) - left,
                  clamped(stencil.frame.bottom() + kFringe) - top);
  stencil.mask->Warp(From(stencil.pose, left, top), opacity);
  for (int y = 0; y < opacity.height; ++y) {
    uint8_t* __restrict levels = opacity.Row(y);
    uint8_t* __restrict owners = owners_.Row(top + y) + left;
    for (int x = 0, width = opacity.width; x < width; ++x) {
      levels[x] = std::clamp(128 + (levels[x] - stencil.edge) * stencil.slope, 0, 255);
      owners[x] = levels[x] >= 128 ? owner : owners[x];
    }
  }
  Picture layer(opacity.width, opacity.height);
  for (size_t plane = 0; plane < planes_.size(); ++plane) {
    DrawPlane(paint, plane, left, top, layer);
    for (int y = 0; y < layer.height; ++y) {
      const uint8_t* __restrict shares = opacity.Row(y);
      const uint8_t* __restrict over = layer.Row(y);
      uint8_t* __restrict under = planes_[plane].Row(top + y) + left;
      for (int x = 0, width = layer.width; x < width; ++x) {
        under[x] = (over[x] * shares[x] + under[x] * (255 - shares[x]) + 127) / 255;
      }
    }
  }
}

void Canvas::Soften() {
  for (Picture& plane : planes_) {
    BlurAlong(1, plane);
    BlurAlong(plane.width, plane);
  }
}

Picture Canvas::Pixels() const {
  if (planes_.size() == 1) return planes_[0];
  Picture picture(owners_.width, owners_.height, 3);
  for (size_t i = 0; i < owners_.pixels.size(); ++i) {
    for (int c = 0; c < 3; ++c) picture.pixels[3 * i + c] = planes_[c].pixels[i];
  }
  return picture;
}

}  // namespace bocage::detection
