#include "core/learners/fisher/views.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bocage::fisher {

int CountViews(const Dataset& data) {
  constexpr int kEnoughViews = 400;
  const int for_invariance =
      (data.options.ignore_rotation ? 4 : 1) * (data.options.ignore_mirroring ? 2 : 1);
  const int wanted = std::max(for_invariance, std::min(kEnoughViews / data.summary.images, 4));
  return std::clamp(kMaxRows / (2 * data.summary.classes), 1, wanted);
}

Picture DrawView(const Picture& picture, const Dataset& data, int view, Random random) {
  constexpr double kDegree = std::numbers::pi / 180;
  const bool mirrored = data.options.ignore_mirroring && view % 2 == 1;
  const double angle = data.options.ignore_rotation
                           ? 360 * kDegree * (view + random.Uniform(-0.5, 0.5)) / CountViews(data)
                           : random.Uniform(-20, 20) * kDegree;
  const double zoom = random.LogUniform(-0.2, 0.05);
  const auto gain = static_cast<float>(random.LogUniform(-0.3, 0.15));
  const auto cos = static_cast<float>(zoom * portable::Cos(angle));
  const auto sin = static_cast<float>(zoom * portable::Sin(angle));

  const int channels = picture.channels;
  const auto middle = [](int size) { return static_cast<float>(size - 1) / 2; };
  // Reflects at the edges, and stays short of the last pixel, which has none after it to blend.
  const auto inside = [&](float from_middle, int size) {
    const float reach = middle(size);
    const float place = reach - std::abs(reach - std::abs(from_middle));
    return std::clamp(reach + (from_middle < 0 ? -place : place), 0.0F,
                      std::max(0.0F, 2 * reach - 0.001F));
  };
  Picture drawn(picture.width, picture.height, channels);
  for (int row = 0; row < drawn.height; ++row) {
    for (int column = 0; column < drawn.width; ++column) {
      const float u =
          (static_cast<float>(column) - middle(drawn.width)) * (mirrored ? -1.0F : 1.0F);
      const float v = static_cast<float>(row) - middle(drawn.height);
      const float x = inside(cos * u - sin * v, picture.width);
      const float y = inside(sin * u + cos * v, picture.height);
      const int left = static_cast<int>(x);
      const int top = static_cast<int>(y);
      const uint8_t* above = picture.Row(top) + left * channels;
      const uint8_t* below = picture.Row(std::min(top + 1, picture.height - 1)) + left * channels;
      const int next = picture.width > 1 ? channels : 0;
      const auto mix = [](float from, float to, float share) { return from + share * (to - from); };
      for (int c = 0; c < channels; ++c) {
        const float across = x - static_cast<float>(left);
        const float level =
            mix(mix(above[c], above[c + next], across), mix(below[c], below[c + next], across),
                y - static_cast<float>(top));
        drawn.Row(row)[column * channels + c] =
            static_cast<uint8_t>(std::min(255.0F, gain * level + 0.5F));
      }
    }
  }
  return drawn;
}

}  // namespace bocage::fisher
