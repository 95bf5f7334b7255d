#include "tests/reference/keypoints.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace bocage::reference {
namespace {

template <typename Value>
Plane PlaneOf(int width, int height, Value value) {
  Plane plane(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane.Row(y)[x] = static_cast<float>(value(x, y));
  }
  return plane;
}

// The weighted mean of the pixels within `reach` of one. Edges repeat.
template <typename Weight>
double MeanAround(const Plane& plane, int x, int y, int reach, Weight weight) {
  double sum = 0;
  double total = 0;
  for (int v = y - reach; v <= y + reach; ++v) {
    for (int u = x - reach; u <= x + reach; ++u) {
      sum += weight(u, v) *
             plane.Row(std::clamp(v, 0, plane.height() - 1))[std::clamp(u, 0, plane.width() - 1)];
      total += weight(u, v);
    }
  }
  return sum / total;
}

double Tent(int source, int target, double ratio) {
  return std::max(0.0, std::max(1.0, ratio) - std::abs(source + 0.5 - (target + 0.5) * ratio));
}

using namespace keypoints;  // NOLINT(google-build-using-namespace)

// The tone where a ray, which lies before the spoke of its number, crosses a circle.
double ToneAt(const ScaleSpace& space, const Blob& blob, int ray, int circle) {
  const ScaleSpace::Level& level = space.levels()[blob.level];
  const std::complex<double> place = (std::complex<double>(blob.x, blob.y) +
                                      std::polar(1.0 * blob.size * kDiscRadius * circle / kRings,
                                                 2 * std::numbers::pi * (ray - 0.5) / kSpokes)) /
                                     double{level.pitch};
  const double x = std::clamp(place.real(), 0.0, level.width - 1.001);
  const double y = std::clamp(place.imag(), 0.0, level.height - 1.001);
  double tone = 0;
  for (const double v : {std::floor(y), std::floor(y) + 1}) {
    for (const double u : {std::floor(x), std::floor(x) + 1}) {
      tone += (1 - std::abs(u - x)) * (1 - std::abs(v - y)) *
              space.samples()[static_cast<size_t>(level.offset + v * level.width + u)];
    }
  }
  return tone;
}

std::array<double, kChannels> CellAt(const ScaleSpace& space, const Blob& blob, int spoke,
                                     int ring) {
  const auto tone = [&](int ray, int circle) {
    return ToneAt(space, blob, spoke + ray, ring + circle);
  };
  const double outward = tone(0, 1) + tone(1, 1) - tone(0, 0) - tone(1, 0);
  const double around = (tone(1, 0) + tone(1, 1) - tone(0, 0) - tone(0, 1)) /
                        (2 * std::numbers::pi / kSpokes * (ring + 0.5));
  const double length = std::sqrt(outward * outward + around * around + 1);
  std::array<double, kChannels> cell = {
      tone(0, 0) + tone(0, 1) + tone(1, 0) + tone(1, 1) - 4 * ToneAt(space, blob, 0, 0),
      std::sqrt(length)};
  for (size_t order = 1; order <= kGradientOrders; ++order) {
    const std::complex<double> wave =
        std::sqrt(length) *
        std::pow(std::complex(outward, around) / length, static_cast<int>(order));
    cell[2 * order] = wave.real();
    cell[2 * order + 1] = wave.imag();
  }
  return cell;
}

// Adds one band's share of a cell, before the contrast is taken out.
void AddCell(const std::array<double, kChannels>& cell, int spoke, int ring, int band, Disc& disc) {
  const double angle = 2 * std::numbers::pi * spoke / kSpokes;
  const double share = DiscTables::Get().bands[ring][band];
  for (int term = 0; term < kTerms; ++term) {
    const int order = (term + 1) / 2;
    const double wave =
        term > 0 && term % 2 == 0 ? std::sin(order * angle) : std::cos(order * angle);
    for (int c = 0; c < kChannels; ++c) {
      disc.harmonics[term][band * kChannels + c] += static_cast<float>(share * wave * cell[c]);
    }
  }
  for (int bin = 0; bin < kSpokes; ++bin) {
    for (size_t order = 1; order <= kGradientOrders; ++order) {
      const double turn =
          static_cast<double>(order) * (angle - 2 * std::numbers::pi * bin / kSpokes);
      disc.directions[bin] += static_cast<float>(
          share * kBandsInDirection[band] * kOrdersInDirection[order - 1] *
          (cell[2 * order] * std::cos(turn) - cell[2 * order + 1] * std::sin(turn)));
    }
  }
}

}  // namespace

Plane Resample(const Picture& grey, int width, int height) {
  const Plane source =
      PlaneOf(grey.width, grey.height, [&](int x, int y) { return grey.Row(y)[x]; });
  const double across = static_cast<double>(grey.width) / width;
  const double down = static_cast<double>(grey.height) / height;
  const int reach = 2 + static_cast<int>(std::max(across, down));
  return PlaneOf(width, height, [&](int x, int y) {
    return MeanAround(source, static_cast<int>((x + 0.5) * across),
                      static_cast<int>((y + 0.5) * down), reach,
                      [&](int u, int v) { return Tent(u, x, across) * Tent(v, y, down); });
  });
}

Plane Blur(const Plane& plane, double sigma) {
  return PlaneOf(plane.width(), plane.height(), [&](int x, int y) {
    return MeanAround(plane, x, y, static_cast<int>(std::lround(3 * sigma)), [&](int u, int v) {
      return std::exp(-((u - x) * (u - x) + (v - y) * (v - y)) / (2 * sigma * sigma));
    });
  });
}

Plane HessianResponse(const Plane& plane, float gain) {
  return PlaneOf(plane.width(), plane.height(), [&](int x, int y) {
    if (x == 0 || y == 0 || x == plane.width() - 1 || y == plane.height() - 1) return 0.0;
    const auto at = [&](int u, int v) { return double{plane.Row(y + v)[x + u]}; };
    const double xy = (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4;
    return gain * ((at(1, 0) + at(-1, 0) - 2 * at(0, 0)) * (at(0, 1) + at(0, -1) - 2 * at(0, 0)) -
                   xy * xy);
  });
}

std::vector<Pixel> FindMaxima(const Plane& finer, const Plane& response, const Plane& coarser,
                              float floor, int margin) {
  std::vector<Pixel> maxima;
  for (int y = margin; y < response.height() - margin; ++y) {
    for (int x = margin; x < response.width() - margin; ++x) {
      const float at = response.Row(y)[x];
      bool is_maximum = at > floor && at > finer.Row(y)[x] && at > coarser.Row(y)[x];
      for (int i = 0; i < 9 && is_maximum; ++i)
        is_maximum = at >= response.Row(y + i / 3 - 1)[x + i % 3 - 1];
      if (is_maximum) maxima.push_back({x, y});
    }
  }
  return maxima;
}

Disc MeasureDisc(const ScaleSpace& space, const Blob& blob) {
  Disc disc{};
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    for (int ring = 0; ring < kRings; ++ring) {
      const std::array<double, kChannels> cell = CellAt(space, blob, spoke, ring);
      for (int band = 0; band < kBands; ++band) AddCell(cell, spoke, ring, band, disc);
    }
  }
  std::array<float, 2> squares = {1, 1};  // Of the tones, and of the gradients.
  for (const auto& term : disc.harmonics) {
    for (int i = 0; i < kSeries; ++i) squares[i % kChannels == 0 ? 0 : 1] += term[i] * term[i];
  }
  for (auto& term : disc.harmonics) {
    for (int i = 0; i < kSeries; ++i) term[i] /= std::sqrt(squares[i % kChannels == 0 ? 0 : 1]);
  }
  for (float& bin : disc.directions) bin /= std::sqrt(squares[1]);
  return disc;
}

BitOdds Project(const Harmonics& harmonics) {
  BitOdds odds;
  for (int bit = 0; bit < kCodeBits; ++bit) {
    const bool is_odd = bit % 2 == 0;
    double sum = is_odd ? 0 : kProjectionTable.back()[bit / 2];
    for (int row = 0; row < kTerms * kSeries; ++row) {
      if (IsOdd(row / kSeries, row % kSeries) != is_odd) continue;
      sum += 1.0 * harmonics[row / kSeries][row % kSeries] * kProjectionTable[row][bit / 2];
    }
    odds[bit] = static_cast<float>(sum / kProjectionSteps);
  }
  return odds;
}

int Distance(const BitOdds& odds, BinaryCode other) {
  int distance = 0;
  for (int bit = 0; bit < kCodeBits; ++bit) {
    if ((odds[bit] > 0) == ((other >> bit) % 2 == 1)) continue;
    distance += std::min(3, static_cast<int>(std::lround(std::abs(odds[bit]) / kOddsPerWeight)));
  }
  return distance;
}

std::vector<size_t> FindCodes(std::span<const BinaryCode> codes, const BitOdds& odds,
                              std::span<const BinaryCode> keys, int key_bits, int max_distance) {
  std::vector<size_t> found;
  for (size_t i = 0; i < codes.size(); ++i) {
    const auto is_its_key = [&](BinaryCode key) {
      return (key ^ codes[i]) >> (kCodeBits - key_bits) == 0;
    };
    if (std::ranges::any_of(keys, is_its_key) && Distance(odds, codes[i]) <= max_distance)
      found.push_back(i);
  }
  return found;
}

}  // namespace bocage::reference
