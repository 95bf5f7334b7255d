#include "core/learners/rcnn/patch.h"

#include <algorithm>

namespace bocage::rcnn {
namespace {

// Calls `draw` with each row's number, and a function from a column to its relit red, green and
// blue.
template <typename Draw>
void ForEachRow(const Planes& scene, const Affine& to_scene, const Lighting& lighting, int width,
                int height, Draw draw) {
  thread_local std::array<Picture, 3> planes;
  std::array<std::array<float, 256>, 3> tones;
  for (size_t c = 0; c < 3; ++c) {
    if (c < scene.size()) {
      planes[c].Reshape(width, height);
      scene[c].Warp(to_scene, planes[c]);
    }
    const float gain = lighting.gains[scene.size() == 1 ? 0 : c] / 255;
    for (int level = 0; level < 256; ++level) {
      const float lit = std::clamp(gain * static_cast<float>(level) + lighting.offset, 0.0F, 1.0F);
      tones[c][level] = lit + lighting.curve * lit * (1 - lit);
    }
  }
  for (int y = 0; y < height; ++y) {
    const uint8_t* reds = planes[0].Row(y);
    const uint8_t* greens = planes[scene.size() / 2].Row(y);
    const uint8_t* blues = planes[scene.size() - 1].Row(y);
    draw(y, [&](int x) {
      return std::array{tones[0][reds[x]], tones[1][greens[x]], tones[2][blues[x]]};
    });
  }
}

}  // namespace

void DrawPatch(const Planes& scene, const Affine& to_scene, const Lighting& lighting, int map,
               convnet::Tensor& batch) {
  const int width = batch.shape().width;
  // Brightness and two opponent colours are less correlated than red, green and blue.
  const float chroma = 4 * lighting.saturation;
  ForEachRow(scene, to_scene, lighting, width, batch.shape().height, [&](int y, auto colour_at) {
    float* to = batch.At(map, y);
    for (int x = 0; x < width; ++x, to += 3) {
      const auto [red, green, blue] = colour_at(x);
      to[0] = red + 2 * green + blue - 2;
      to[1] = chroma * (red - green);
      to[2] = chroma * ((red + green) / 2 - blue);
    }
  });
}

Picture DrawCrop(const Planes& scene, const Affine& to_scene, const Lighting& lighting, int width,
                 int height) {
  Picture crop(width, height, 3);
  ForEachRow(scene, to_scene, lighting, width, height, [&](int y, auto colour_at) {
    uint8_t* to = crop.Row(y);
    for (int x = 0; x < width; ++x) {
      const std::array<float, 3> colour = colour_at(x);
      const float grey = (colour[0] + 2 * colour[1] + colour[2]) / 4;
      for (const float level : colour) {
        const float saturated = std::clamp(grey + lighting.saturation * (level - grey), 0.0F, 1.0F);
        *to++ = static_cast<uint8_t>(255.9F * saturated);
      }
    }
  });
  return crop;
}

}  // namespace bocage::rcnn
