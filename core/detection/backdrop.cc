#include "core/detection/backdrop.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>

#include "core/detection/surface.h"

namespace bocage::detection {
namespace {

// Means of 3 by 3 pixels, which calm grain.
std::vector<Colour> Smoothed(const Picture& picture) {
  std::vector<Colour> colours;
  colours.reserve(picture.width * picture.height);
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      std::array<int, 3> sum{};
      for (int i = 0; i < 9; ++i) {
        const uint8_t* pixel = picture.Row(std::clamp(y + i / 3 - 1, 0, picture.height - 1)) +
                               std::clamp(x + i % 3 - 1, 0, picture.width - 1) * picture.channels;
        for (int c = 0; c < 3; ++c) sum[c] += pixel[picture.channels == 3 ? c : 0];
      }
      colours.push_back({sum[0] / 9.0, sum[1] / 9.0, sum[2] / 9.0});
    }
  }
  return colours;
}

bool IsSmoothAt(const Picture& picture, std::span<const Colour> colours, int x, int y) {
  // In levels over the picture's longer side.
  constexpr double kSteepest = 900;
  const auto at = [&](int dx, int dy) -> const Colour& {
    return colours[std::clamp(y + dy, 0, picture.height - 1) * picture.width +
                   std::clamp(x + dx, 0, picture.width - 1)];
  };
  const double rise = std::max(Distance(at(-1, 0), at(1, 0)), Distance(at(0, -1), at(0, 1)));
  return rise / 2 * std::max(picture.width, picture.height) < kSteepest;
}

// A second surface that runs from side to side along the bottom or the top, as a table does under
// a wall.
struct Band {
  Surface surface;
  int first_row;
  int last_row;
};

// `rest` are the pixels of the border that the first surface does not explain.
std::optional<Band> FindBand(const Picture& picture, std::span<const Colour> colours,
                             std::span<const int> rest) {
  if (std::ssize(rest) < picture.width / 2) return std::nullopt;
  const Surface surface(colours, picture.width, rest);
  std::vector<int> own;
  std::ranges::copy_if(rest, std::back_inserter(own),
                       [&](int pixel) { return surface.Explains(pixel); });
  const auto fills = [&](int row) {
    const auto count =
        std::ranges::count(own, row, [&](int pixel) { return pixel / picture.width; });
    return 10 * count >= 9 * picture.width;
  };
  if (!fills(0) && !fills(picture.height - 1)) return std::nullopt;
  const int leeway = 3 + picture.height / 25;
  return Band{surface, own.front() / picture.width - leeway, own.back() / picture.width + leeway};
}

// Where two surfaces meet, a few rows are like neither.
void CloseSeam(const Picture& picture, const Surface& main, const Band& band,
               std::vector<Look>& looks) {
  const int reach = 4 * picture.width;
  for (int pixel = reach; pixel + reach < std::ssize(looks); ++pixel) {
    const int row = pixel / picture.width;
    if (row < band.first_row || row > band.last_row) continue;
    const int toward_band = band.first_row > 0 ? reach : -reach;
    if (main.Explains(pixel - toward_band) && band.surface.Explains(pixel + toward_band) &&
        !main.Explains(pixel + toward_band)) {
      looks[pixel] = Look::kBackdrop;
    }
  }
}

}  // namespace

std::vector<int> BorderOf(const Picture& picture) {
  std::vector<int> border;
  for (int y = 0; y < picture.height; ++y) {
    const bool is_outer = y == 0 || y == picture.height - 1;
    for (int x = 0; x < picture.width; x += is_outer ? 1 : std::max(1, picture.width - 1)) {
      border.push_back(y * picture.width + x);
    }
  }
  return border;
}

std::optional<std::vector<Look>> CompareWithBackdrop(const Picture& picture) {
  const std::vector<Colour> colours = Smoothed(picture);
  const std::vector<int> border = BorderOf(picture);
  Surface main(colours, picture.width, border);
  std::vector<int> rest = border;
  std::erase_if(rest, [&](int pixel) { return main.Explains(pixel); });
  const std::optional<Band> band = FindBand(picture, colours, rest);
  if (band) std::erase_if(rest, [&](int pixel) { return band->surface.Explains(pixel); });

  // An object may touch the border, but a sky, say, is no backdrop. The less plain a backdrop is,
  // the more of the border it must fill to be believed.
  const bool is_rough = main.IsRough() || (band && band->surface.IsRough());
  const size_t most_left_in_100 = is_rough ? 8 : (band ? 15 : 40);
  if (100 * rest.size() > most_left_in_100 * border.size()) return std::nullopt;

  constexpr int kSampleStep = 23;
  std::vector<int> samples = border;
  for (int pixel = 0; pixel < std::ssize(colours); pixel += kSampleStep) samples.push_back(pixel);
  main.Settle(samples);

  std::vector<Look> looks(colours.size(), Look::kOther);
  for (int pixel = 0; pixel < std::ssize(colours); ++pixel) {
    const int row = pixel / picture.width;
    const Surface& other =
        band && row >= band->first_row && row <= band->last_row ? band->surface : main;
    if (main.Explains(pixel) || other.Explains(pixel)) {
      looks[pixel] = Look::kBackdrop;
    } else if (IsSmoothAt(picture, colours, pixel % picture.width, row) &&
               (main.MayBeShadedAt(pixel) || other.MayBeShadedAt(pixel))) {
      looks[pixel] = Look::kShadow;
    }
  }
  if (band) CloseSeam(picture, main, *band, looks);
  return looks;
}

}  // namespace bocage::detection
