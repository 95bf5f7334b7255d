#include "core/learners/rcnn/patch.h"

#include <algorithm>

namespace bocage::rcnn {

void DrawPatch(const Planes& scene, const Affine& to_scene, const Lighting& lighting, int map,
               convnet::Tensor& batch) {
  const convnet::Shape& shape = batch.shape();
  thread_local std::array<Picture, 3> planes;
  std::array<std::array<float, 256>, 3> tones;
  for (size_t c = 0; c < 3; ++c) {
    if (c < scene.size()) {
      planes[c].Reshape(shape.width, shape.height);
      scene[c].Warp(to_scene, planes[c]);
    }
    const float gain = lighting.gains[scene.size() == 1 ? 0 : c] / 255;
    for (int level = 0; level < 256; ++level) {
      const float lit = std::clamp(gain * static_cast<float>(level) + lighting.offset, 0.0F, 1.0F);
      tones[c][level] = lit + lighting.curve * lit * (1 - lit);
    }
  }
  // Brightness and two opponent colours are less correlated than red, green and blue.
  const float chroma = 4 * lighting.saturation;
  for (int y = 0; y < shape.height; ++y) {
    const uint8_t* reds = planes[0].Row(y);
    const uint8_t* greens = planes[scene.size() / 2].Row(y);
    const uint8_t* blues = planes[scene.size() - 1].Row(y);
    float* to = batch.At(map, y);
    for (int x = 0; x < shape.width; ++x, to += 3) {
      const float red = tones[0][reds[x]];
      const float green = tones[1][greens[x]];
      const float blue = tones[2][blues[x]];
      to[0] = red + 2 * green + blue - 2;
      to[1] = chroma * (red - green);
      to[2] = chroma * ((red + green) / 2 - blue);
    }
  }
}

}  // namespace bocage::rcnn
