#include "imaging/white_art.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace bocage::imaging {

void RevealWhiteArt(Picture& picture) {
  constexpr int kBackdrop = 96;  // Black and white both show on it.
  constexpr int kNearlyWhite = 15;
  const std::vector<uint8_t>& opacity = picture.opacity;
  const size_t channels = picture.channels;
  const auto is_white = [&](size_t i) {
    const int darkest =
        *std::min_element(&picture.pixels[i * channels], &picture.pixels[i * channels] + channels);
    return 255 * (254 - darkest) <= kNearlyWhite * opacity[i];
  };
  // Each counts white as positive and the rest as negative. The outline alone would also take a
  // photo that was cut from white with a fringe, and the area alone a page with a dark border.
  int64_t area = 0;
  int64_t outline = 0;
  for (size_t i = 0; i < opacity.size(); ++i) {
    area += is_white(i) ? opacity[i] : -opacity[i];
    for (const size_t step : {size_t{1}, size_t{1} * picture.width}) {
      if (i + step >= opacity.size()) continue;
      const int edge = std::abs(opacity[i] - opacity[i + step]);
      if (edge > 0)
        outline += is_white(opacity[i] > opacity[i + step] ? i : i + step) ? edge : -edge;
    }
  }
  if (area <= 0 || outline <= 0) return;
  for (size_t i = 0; i < picture.pixels.size(); ++i) {
    const int darker = ((255 - kBackdrop) * (255 - opacity[i / channels]) + 127) / 255;
    picture.pixels[i] = std::max(0, picture.pixels[i] - darker);
  }
}

}  // namespace bocage::imaging
