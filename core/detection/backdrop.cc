#include "core/detection/backdrop.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace bocage::detection {
namespace {

using Colour = std::array<double, 3>;

constexpr double kLeastTolerance = 10;
constexpr double kMostTolerance = 30;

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

double Distance(const Colour& a, const Colour& b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

// A backdrop's colour as a quadratic of the place, for light falls unevenly.
class Shading {
 public:
  Shading(const Picture& picture, const Colour& even)
      : width_(picture.width), height_(picture.height), even_(even) {}

  Colour At(int pixel) const {
    Colour colour = even_;
    const Terms terms = TermsAt(pixel);
    for (size_t i = 0; i < terms.size(); ++i) {
      for (int c = 0; c < 3; ++c) colour[c] += terms[i] * weights_[i][c];
    }
    return colour;
  }

  // By least squares, pulled a little towards the even colour where the pixels say nothing.
  void Fit(std::span<const Colour> colours, std::span<const int> pixels) {
    std::array<std::array<double, kTerms + 3>, kTerms> rows{};
    for (int i = 0; i < kTerms; ++i) rows[i][i] = 1e-4 * static_cast<double>(pixels.size() + 1);
    for (const int pixel : pixels) {
      const Terms terms = TermsAt(pixel);
      for (int i = 0; i < kTerms; ++i) {
        for (int j = 0; j < kTerms; ++j) rows[i][j] += terms[i] * terms[j];
        for (int c = 0; c < 3; ++c)
          rows[i][kTerms + c] += terms[i] * (colours[pixel][c] - even_[c]);
      }
    }
    for (int pivot = 0; pivot < kTerms; ++pivot) {
      for (int i = 0; i < kTerms; ++i) {
        const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
        for (int j = 0; j < kTerms + 3; ++j) rows[i][j] -= factor * rows[pivot][j];
      }
    }
    for (int i = 0; i < kTerms; ++i) {
      for (int c = 0; c < 3; ++c) weights_[i][c] = rows[i][kTerms + c] / rows[i][i];
    }
  }

 private:
  static constexpr int kTerms = 6;
  using Terms = std::array<double, kTerms>;

  Terms TermsAt(int pixel) const {
    const int row = pixel / width_;
    const double x = 2.0 * (pixel % width_) / width_ - 1;
    const double y = 2.0 * row / height_ - 1;
    return {1, x, y, x * y, x * x, y * y};
  }

  int width_;
  int height_;
  Colour even_;
  std::array<Colour, kTerms> weights_{};
};

// The colour that has most others near it.
Colour Commonest(std::span<const Colour> colours, std::span<const int> pixels) {
  const size_t step = pixels.size() / 64 + 1;
  Colour best{};
  int64_t most = 0;
  for (size_t i = 0; i < pixels.size(); i += step) {
    const auto near = std::ranges::count_if(pixels, [&](int other) {
      return Distance(colours[pixels[i]], colours[other]) <= kLeastTolerance / 2;
    });
    if (near <= most) continue;
    most = near;
    best = colours[pixels[i]];
  }
  return best;
}

// Fits the shading to those of `pixels` that it comes to explain, and returns how far a pixel of
// the backdrop may lie from it.
double Settle(std::span<const Colour> colours, std::span<const int> pixels, Shading& shading) {
  constexpr int kRounds = 8;
  constexpr double kMediansPerTolerance = 5;
  double tolerance = kLeastTolerance;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<int> explained;
    std::vector<double> misses = {0};
    for (const int pixel : pixels) {
      const double miss = Distance(colours[pixel], shading.At(pixel));
      if (miss > tolerance) continue;
      explained.push_back(pixel);
      misses.push_back(miss);
    }
    const auto median = misses.begin() + std::ssize(misses) / 2;
    std::ranges::nth_element(misses, median);
    tolerance = std::clamp(kMediansPerTolerance * *median, kLeastTolerance, kMostTolerance);
    shading.Fit(colours, explained);
  }
  return tolerance;
}

bool IsShadeOf(const Colour& colour, const Colour& backdrop, double tolerance) {
  constexpr double kDeepestShadow = 0.6;
  const double share =
      (colour[0] + colour[1] + colour[2]) / std::max(1.0, backdrop[0] + backdrop[1] + backdrop[2]);
  return share >= kDeepestShadow && share < 1 &&
         Distance(colour, {share * backdrop[0], share * backdrop[1], share * backdrop[2]}) <=
             tolerance;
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
  Shading shading(picture, Commonest(colours, border));
  const double border_tolerance = Settle(colours, border, shading);

  // An object may touch the border, but a sky, say, is no backdrop. The noisier a backdrop is, the
  // more of the border it must fill to be believed.
  const auto plain = std::ranges::count_if(border, [&](int pixel) {
    return Distance(colours[pixel], shading.At(pixel)) <= border_tolerance;
  });
  const double least_share = border_tolerance > kLeastTolerance ? 0.95 : 0.6;
  if (static_cast<double>(plain) < least_share * static_cast<double>(border.size())) {
    return std::nullopt;
  }

  constexpr int kSampleStep = 23;
  std::vector<int> samples = border;
  for (int pixel = 0; pixel < std::ssize(colours); pixel += kSampleStep) samples.push_back(pixel);
  const double tolerance = Settle(colours, samples, shading);

  std::vector<Look> looks(colours.size(), Look::kOther);
  for (int pixel = 0; pixel < std::ssize(colours); ++pixel) {
    const Colour backdrop = shading.At(pixel);
    if (Distance(colours[pixel], backdrop) <= tolerance) {
      looks[pixel] = Look::kBackdrop;
    } else if (IsShadeOf(colours[pixel], backdrop, tolerance) &&
               IsSmoothAt(picture, colours, pixel % picture.width, pixel / picture.width)) {
      looks[pixel] = Look::kShadow;
    }
  }
  return looks;
}

}  // namespace bocage::detection
