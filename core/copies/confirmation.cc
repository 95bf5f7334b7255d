#include "core/copies/confirmation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "core/copies/agreement.h"
#include "core/copies/alignment.h"
#include "core/copies/cells.h"
#include "core/copies/filters.h"

namespace bocage::copies {
namespace {

// The overlap is compared at this many pixels, unless either picture has fewer there.
constexpr double kComparedArea = 16000;
constexpr int kLayers = 3;
// Steps of alignment in each layer, from the finest.
constexpr std::array<int, kLayers> kSteps = {1, 2, 3};

constexpr size_t kLeastCells = 6;
constexpr double kLeastExtent = 0.6;
constexpr double kLeastFidelity = 0.65;

// How much sharper the query is than the stored picture, in the median cell where they are alike.
double RelativeSharpness(std::span<const CellPair> pairs) {
  constexpr double kLeastEnergy = 16 * Cell::kPixels;
  const auto slopes = [](const Cell& c) {
    return Dot(c.across, c.across) + Dot(c.down, c.down) + 1;
  };
  std::vector<double> ratios;
  for (const auto& [centre, a, b] : pairs) {
    const double energy = Dot(a.tone, a.tone);
    const double other_energy = Dot(b.tone, b.tone);
    if (std::min(energy, other_energy) >= kLeastEnergy &&
        Dot(a.tone, b.tone) >= 0.7 * std::sqrt(energy * other_energy)) {
      ratios.push_back(slopes(a) * other_energy / (slopes(b) * energy));
    }
  }
  if (ratios.empty()) return 1;
  const auto median = ratios.begin() + std::ssize(ratios) / 2;
  std::ranges::nth_element(ratios, median);
  return *median;
}

// Cuts the cells after blurring the sharper layer to match, as a copy may be an enlarged thumbnail.
void CutEquallySharpCells(Layer& query, const Similarity& onto, Layer& stored,
                          std::vector<CellPair>& pairs) {
  constexpr double kMostSharper = 1.15;
  CutCells(query, onto, stored, pairs);
  for (const double sigma : {0.6, 0.8, 1.0, 1.2}) {
    const double sharpness = RelativeSharpness(pairs);
    if (std::max(sharpness, 1 / sharpness) <= kMostSharper) break;
    Plane& sharper = sharpness > 1 ? query.plane : stored.plane;
    Blur(sharper, sigma, sharper);
    CutCells(query, onto, stored, pairs);
  }
}

std::array<Layer, kLayers> Pyramid(const Picture& grey, double pitch) {
  std::array<Layer, kLayers> layers = {Layer::Of(grey, pitch)};
  for (int i = 1; i < kLayers; ++i) layers[i] = layers[i - 1].Halved();
  return layers;
}

}  // namespace

bool IsPlausible(Position query_size, const Similarity& onto, Position stored_size) {
  constexpr double kLeastOfOne = 0.55;
  constexpr double kLeastOfBoth = 0.04;
  const double of_query = Overlap::Of(query_size, onto, stored_size).share;
  const double of_stored = of_query * query_size.real() * query_size.imag() *
                           SquaredLength(onto.factor) / (stored_size.real() * stored_size.imag());
  return std::max(of_query, of_stored) >= kLeastOfOne &&
         std::min(of_query, of_stored) >= kLeastOfBoth;
}

std::optional<Confirmation> Confirm(const Picture& query, const Similarity& rough,
                                    const Picture& stored) {
  const Position size = SizeOf(query);
  if (!IsPlausible(size, rough, SizeOf(stored))) return std::nullopt;

  const double area = Overlap::Of(size, rough, SizeOf(stored)).share * query.width * query.height;
  const double pitch = std::max({std::sqrt(area / kComparedArea), 1.0, 1 / rough.scale()});
  auto query_layers = Pyramid(query, pitch);
  auto stored_layers = Pyramid(stored, pitch * rough.scale());
  static thread_local std::vector<CellPair> pairs;
  Similarity onto = rough;
  for (int layer = kLayers - 1; layer >= 0; --layer) {
    for (int step = 0; step < kSteps[layer]; ++step) {
      CutCells(query_layers[layer], onto, stored_layers[layer], pairs);
      if (pairs.size() >= kLeastCells) onto = Realign(query_layers[layer], onto, pairs);
    }
  }
  if (!IsPlausible(size, onto, SizeOf(stored))) return std::nullopt;

  CutEquallySharpCells(query_layers[0], onto, stored_layers[0], pairs);
  const Overlap overlap = Overlap::Of(size, onto, SizeOf(stored));
  const Agreement agreement = Agreement::Of(pairs, size, overlap.bounds);
  if (agreement.cells < kLeastCells || agreement.extent < kLeastExtent ||
      agreement.fidelity < kLeastFidelity) {
    return std::nullopt;
  }
  // Of two equally faithful copies, the one with the same frame comes first.
  const double framing = overlap.share * Overlap::Of(SizeOf(stored), onto.Inverse(), size).share;
  return Confirmation{onto, static_cast<float>(agreement.correlation * (0.95 + 0.05 * framing))};
}

}  // namespace bocage::copies
