#include "core/detection/props.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "core/detection/separation.h"

namespace bocage::detection {
namespace {

using anchored::Box;

constexpr int kMargin = 4;
constexpr int kLongestSide = 200;
constexpr int kFaintestPart = 32;

Box BoundsOf(const Picture& mask) {
  Box bounds = {mask.width, mask.height, 0, 0};
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask.Row(y)[x] < 128) continue;
      bounds = {std::min(bounds.left, x), std::min(bounds.top, y), std::max(bounds.right, x + 1),
                y + 1};
    }
  }
  return bounds;
}

// The box and a margin. Past the picture's edge, that repeats the edge or else is zero.
Picture Crop(const Picture& picture, const Box& box, bool repeat_edge) {
  Picture part(box.right - box.left + 2 * kMargin, box.bottom - box.top + 2 * kMargin,
               picture.channels);
  for (int v = 0; v < part.height; ++v) {
    for (int u = 0; u < part.width; ++u) {
      const int x = box.left - kMargin + u;
      const int y = box.top - kMargin + v;
      if (!repeat_edge && !Box{0, 0, picture.width, picture.height}.Contains(x, y)) continue;
      std::copy_n(picture.Row(std::clamp(y, 0, picture.height - 1)) +
                      std::clamp(x, 0, picture.width - 1) * picture.channels,
                  picture.channels, part.Row(v) + u * picture.channels);
    }
  }
  if (std::max(part.width, part.height) <= kLongestSide) return part;
  Picture shrunk;
  Shrink(part, true, true, shrunk);
  return shrunk;
}

// Folds the 5 by 5 pixels around each one, as two folds of five.
template <typename Fold>
std::vector<int> FoldSquares(std::vector<int> values, int width, Fold fold) {
  const int count = static_cast<int>(values.size());
  for (const int step : {1, width}) {
    const std::vector<int> before = values;
    // Rows run on into each other, which their empty margins make harmless.
    for (int i = 0; i < count; ++i) {
      for (const int other : {i - 2 * step, i - step, i + step, i + 2 * step}) {
        if (other >= 0 && other < count) values[i] = fold(values[i], before[other]);
      }
    }
  }
  return values;
}

// But for parts that are thinner than the blur, which would fade away.
Picture Blurred(Picture mask) {
  constexpr int kArea = 25;
  const std::vector<int> sums =
      FoldSquares({mask.pixels.begin(), mask.pixels.end()}, mask.width, std::plus());
  const std::vector<int> peaks =
      FoldSquares(sums, mask.width, [](int a, int b) { return std::max(a, b); });
  for (size_t i = 0; i < sums.size(); ++i) {
    const bool is_thin = peaks[i] < kArea * 215;
    mask.pixels[i] = std::max(sums[i] / kArea, is_thin ? std::min(255, 2 * mask.pixels[i]) : 0);
  }
  return mask;
}

// Whether much of it lies along its edge, as with a wire.
bool IsSlender(const Picture& mask) {
  const auto is_on = [&](size_t i) { return mask.pixels[i] >= kFaintestPart; };
  int on = 0;
  int inner = 0;
  for (size_t i = 2 * mask.width; i + 2 * mask.width < mask.pixels.size(); ++i) {
    on += int{is_on(i)};
    inner += int{is_on(i) && is_on(i - 2) && is_on(i + 2) && is_on(i - 2 * mask.width) &&
                 is_on(i + 2 * mask.width)};
  }
  return 2 * inner < on;
}

std::vector<std::array<float, 2>> OutlineOf(const Picture& mask) {
  const auto is_on = [](int level) { return level >= kFaintestPart; };
  std::vector<std::array<float, 2>> outline;
  for (int y = 0; y < mask.height; ++y) {
    const std::span row(mask.Row(y), mask.width);
    const auto first = std::ranges::find_if(row, is_on) - row.begin();
    const auto end = row.rend() - std::find_if(row.rbegin(), row.rend(), is_on);
    if (first >= end) continue;
    outline.push_back({static_cast<float>(first), static_cast<float>(y)});
    outline.push_back({static_cast<float>(end), static_cast<float>(y + 1)});
  }
  return outline;
}

// Takes out the white that was mixed into half-transparent pixels.
Picture Unmixed(Picture picture) {
  for (size_t i = 0; i < picture.opacity.size() * picture.channels; ++i) {
    const int opacity = picture.opacity[i / picture.channels];
    if (opacity < 32) continue;
    picture.pixels[i] = std::max(0, 255 - (255 - picture.pixels[i]) * 255 / opacity);
  }
  return picture;
}

}  // namespace

Planes PlanesOf(const Picture& picture, bool in_colour) {
  if (!in_colour) return {Octaves(ToGrey(picture))};
  Planes planes;
  Picture plane(picture.width, picture.height);
  for (int c = 0; c < picture.channels; ++c) {
    for (size_t i = 0; i < plane.pixels.size(); ++i) {
      plane.pixels[i] = picture.pixels[i * picture.channels + c];
    }
    planes.emplace_back(plane);
  }
  return planes;
}

Cutout Cutout::Of(const Picture& picture, bool in_colour) {
  std::optional<Silhouette> found = Separate(picture);
  Cutout cutout{.is_separated = found.has_value()};
  if (!found) {
    Picture whole(picture.width, picture.height);
    std::ranges::fill(whole.pixels, 255);
    found = {whole, whole};
  }
  const Box bounds = BoundsOf(found->solid);
  const Picture solid = Crop(found->solid, bounds, /*repeat_edge=*/false);
  cutout.planes = PlanesOf(Crop(Unmixed(picture), bounds, /*repeat_edge=*/true), in_colour);
  cutout.masks = {Octaves(Blurred(solid)),
                  Octaves(Blurred(Crop(found->pierced, bounds, /*repeat_edge=*/false)))};
  cutout.is_slender = IsSlender(solid);
  cutout.outline = OutlineOf(solid);
  return cutout;
}

Frame Cutout::FrameAt(const Affine& forth, int eighths) const {
  std::array least = {1e9F, 1e9F};
  std::array most = {-1e9F, -1e9F};
  for (const auto [u, v] : outline) {
    const Frame point = Turned({static_cast<float>(forth.x + forth.a * u + forth.b * v),
                                static_cast<float>(forth.y + forth.c * u + forth.d * v)},
                               eighths);
    least = {std::min(least[0], point.x), std::min(least[1], point.y)};
    most = {std::max(most[0], point.x), std::max(most[1], point.y)};
  }
  return Frame::Between(least[0], least[1], std::max(most[0], least[0] + 1),
                        std::max(most[1], least[1] + 1));
}

}  // namespace bocage::detection
