#include "tests/reference/signature.h"

#include <algorithm>
#include <array>

namespace bocage::reference {
namespace {

constexpr std::array<float, 5> kBinomial = {1.0F / 16, 4.0F / 16, 6.0F / 16, 4.0F / 16, 1.0F / 16};

float At(const Plane& plane, int x, int y) {
  return plane.Row(std::clamp(y, 0, plane.height() - 1))[std::clamp(x, 0, plane.width() - 1)];
}

template <typename Value>
Plane Tabulate(int width, int height, Value value) {
  Plane plane(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane.Row(y)[x] = value(x, y);
  }
  return plane;
}

float Surround(const Plane& coarse, int x, int y) {
  float sum = 0;
  for (int j = y % 2; j < 5; j += 2) {
    for (int i = x % 2; i < 5; i += 2) {
      sum += 4 * kBinomial[i] * kBinomial[j] * At(coarse, (x + i - 2) / 2, (y + j - 2) / 2);
    }
  }
  return sum;
}

// Positive towards white.
float SignedContrast(const Plane& fine, const Plane& coarse, int x, int y) {
  const float surround = Surround(coarse, x, y);
  const float step = At(fine, x, y) - surround;
  return step / ((step > 0 ? 1 - surround : surround) + kToneMargin);
}

}  // namespace

Plane Reduce(const Plane& fine) {
  return Tabulate((fine.width() + 1) / 2, (fine.height() + 1) / 2, [&](int x, int y) {
    float sum = 0;
    for (int i = 0; i < 25; ++i) {
      sum += kBinomial[i % 5] * kBinomial[i / 5] * At(fine, 2 * x + i % 5 - 2, 2 * y + i / 5 - 2);
    }
    return sum;
  });
}

Plane MeasureContrast(const Plane& fine, const Plane& coarse) {
  return Tabulate(fine.width(), fine.height(),
                  [&](int x, int y) { return std::abs(SignedContrast(fine, coarse, x, y)); });
}

Plane Enhance(const Plane& fine, const Plane& coarse, const Plane& rebuilt_coarse) {
  return Tabulate(fine.width(), fine.height(), [&](int x, int y) {
    const float contrast = SignedContrast(fine, coarse, x, y);
    const float raised = 1 - (1 - std::abs(contrast)) * (1 - std::abs(contrast));
    const float surround = Surround(rebuilt_coarse, x, y);
    return surround + raised * (contrast > 0 ? 1 - surround : -surround);
  });
}

std::vector<Peak> FindPeaks(const Plane& contrast, float floor) {
  std::vector<Peak> peaks;
  for (int y = 1; y + 1 < contrast.height(); ++y) {
    for (int x = 1; x + 1 < contrast.width(); ++x) {
      const float centre = contrast.Row(y)[x];
      bool is_peak = centre > floor;
      for (int i = 0; is_peak && i < 9; ++i) {
        is_peak = contrast.Row(y + i / 3 - 1)[x + i % 3 - 1] <= centre;
      }
      if (is_peak) peaks.push_back({centre, static_cast<uint16_t>(x), static_cast<uint16_t>(y)});
    }
  }
  return peaks;
}

uint32_t HistogramDistance(const Histogram& a, const Histogram& b) {
  uint32_t sum = 0;
  for (int i = 0; i < Histogram::kBins; ++i)
    sum += (a.bins[i] - b.bins[i]) * (a.bins[i] - b.bins[i]);
  return sum;
}

Plane AsPlane(const Picture& grey) {
  return Tabulate(grey.width, grey.height,
                  [&](int x, int y) { return static_cast<float>(grey.Row(y)[x]) / 255; });
}

}  // namespace bocage::reference
