#include "core/features/keypoints/harmonics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/portable_math.h"

#define HWY_TARGET_INCLUDE "core/features/keypoints/harmonics.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::keypoints)

// Each lane works on a blob of its own.
using Floats = hn::CappedTag<float, kDiscsAtOnce>;
using Ints = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
template <typename T>
using Lanes = T[kDiscsAtOnce];

HWY_INLINE Vector Times(Vector v, float factor) { return hn::Mul(v, hn::Set(Floats(), factor)); }
HWY_INLINE Vector Get(const float* lanes) { return hn::Load(Floats(), lanes); }
HWY_INLINE void Put(Vector v, float* lanes) { hn::Store(v, Floats(), lanes); }

// Where the discs lie in their levels.
struct alignas(64) Places {
  Lanes<float> x, y, spacing, last_x, last_y;
  Lanes<int32_t> offset, width;
};

using Ray = Lanes<float>[kRings + 1];

HWY_INLINE Vector Between(hn::Vec<Ints> pair, Vector share) {
  const hn::RebindToUnsigned<Floats> bits;
  const Vector left = hn::ConvertTo(Floats(), hn::And(pair, hn::Set(Ints(), 0xFFFF)));
  const Vector right =
      hn::ConvertTo(Floats(), hn::BitCast(Ints(), hn::ShiftRight<16>(hn::BitCast(bits, pair))));
  return hn::Add(left, hn::Mul(share, hn::Sub(right, left)));
}

void SampleRay(const uint16_t* samples, const Places& places, Direction direction, Ray& ray) {
  const Floats d;
  const Ints ints;
  const auto* pairs = reinterpret_cast<const int32_t*>(samples);
  const auto width = hn::Load(ints, places.width);
  for (int ring = 0; ring <= kRings; ++ring) {
    const Vector radius = Times(Get(places.spacing), static_cast<float>(ring));
    const Vector x = hn::Clamp(hn::Add(Get(places.x), Times(radius, direction.real())), hn::Zero(d),
                               Get(places.last_x));
    const Vector y = hn::Clamp(hn::Add(Get(places.y), Times(radius, direction.imag())), hn::Zero(d),
                               Get(places.last_y));
    const auto column = hn::ConvertTo(ints, x);
    const auto row = hn::ConvertTo(ints, y);
    const auto index = hn::Add(hn::Add(hn::Load(ints, places.offset), column), hn::Mul(row, width));
    const Vector right = hn::Sub(x, hn::ConvertTo(d, column));
    const Vector above = Between(hn::GatherOffset(ints, pairs, hn::ShiftLeft<1>(index)), right);
    const Vector below =
        Between(hn::GatherOffset(ints, pairs, hn::ShiftLeft<1>(hn::Add(index, width))), right);
    Put(hn::Add(above, hn::Mul(hn::Sub(y, hn::ConvertTo(d, row)), hn::Sub(below, above))),
        ray[ring]);
  }
}

// Pools the cells between two rays into bands.
void PoolSpoke(const Ray& first, const Ray& second, Lanes<float>* series) {
  constexpr auto kSpokeAngle = static_cast<float>(2 * std::numbers::pi / kSpokes);
  const DiscTables& tables = DiscTables::Get();
  Vector cells[kRings][kChannels];
  for (int ring = 0; ring < kRings; ++ring) {
    const Vector inner = hn::Add(Get(first[ring]), Get(second[ring]));
    const Vector outer = hn::Add(Get(first[ring + 1]), Get(second[ring + 1]));
    const Vector outward = hn::Sub(outer, inner);
    const Vector around = Times(hn::Add(hn::Sub(Get(second[ring]), Get(first[ring])),
                                        hn::Sub(Get(second[ring + 1]), Get(first[ring + 1]))),
                                1 / (kSpokeAngle * (static_cast<float>(ring) + 0.5F)));
    const Vector squared = hn::Add(hn::Mul(outward, outward), hn::Mul(around, around));
    const Vector length = hn::Sqrt(hn::Add(squared, hn::Set(Floats(), 1)));
    const Vector inverse = hn::Div(hn::Set(Floats(), 1), length);
    const Vector cos = hn::Mul(outward, inverse);
    const Vector sin = hn::Mul(around, inverse);
    // As in RootSIFT, a root keeps a few strong edges from deciding everything.
    Vector real = hn::Sqrt(length);
    Vector imaginary = hn::Zero(Floats());
    cells[ring][0] = hn::Sub(hn::Add(inner, outer), Times(Get(first[0]), 4));
    cells[ring][1] = real;
    for (int order = 1; order <= kGradientOrders; ++order) {
      const Vector turned = hn::Sub(hn::Mul(real, cos), hn::Mul(imaginary, sin));
      imaginary = hn::Add(hn::Mul(real, sin), hn::Mul(imaginary, cos));
      cells[ring][2 * order] = real = turned;
      cells[ring][2 * order + 1] = imaginary;
    }
  }
  for (int band = 0; band < kBands; ++band) {
    Vector sums[kChannels];
    std::fill_n(sums, kChannels, hn::Zero(Floats()));
    for (int ring = 0; ring < kRings; ++ring) {
      const float weight = tables.bands[ring][band];
      if (weight == 0) continue;
      for (int c = 0; c < kChannels; ++c) sums[c] = hn::Add(sums[c], Times(cells[ring][c], weight));
    }
    for (int c = 0; c < kChannels; ++c) Put(sums[c], series[band * kChannels + c]);
  }
}

using Spokes = Lanes<float>[kSpokes][kSeries];
using Terms = Lanes<float>[kTerms][kSeries];

void FourierTransform(const Spokes& spokes, Terms& terms) {
  const DiscTables& tables = DiscTables::Get();
  for (int series = 0; series < kSeries; ++series) {
    Vector sums[kTerms];
    std::fill_n(sums, kTerms, hn::Zero(Floats()));
    // Opposite spokes add in even orders, and cancel in odd ones.
    for (int spoke = 0; spoke < kSpokes / 2; ++spoke) {
      const Vector near = Get(spokes[spoke][series]);
      const Vector far = Get(spokes[spoke + kSpokes / 2][series]);
      const Vector folded[2] = {hn::Add(near, far), hn::Sub(near, far)};
      sums[0] = hn::Add(sums[0], folded[0]);
      for (int order = 1; order <= kOrders; ++order) {
        const Direction wave = tables.Wave(order, spoke);
        sums[2 * order - 1] = hn::Add(sums[2 * order - 1], Times(folded[order % 2], wave.real()));
        sums[2 * order] = hn::Add(sums[2 * order], Times(folded[order % 2], wave.imag()));
      }
    }
    for (int term = 0; term < kTerms; ++term) Put(sums[term], terms[term][series]);
  }
}

// Takes out the contrast, from the tones and from the gradients apart.
void Normalise(Terms& terms) {
  Vector squares[2] = {hn::Set(Floats(), 1), hn::Set(Floats(), 1)};
  for (const auto& term : terms) {
    for (int series = 0; series < kSeries; ++series) {
      Vector& sum = squares[series % kChannels == 0 ? 0 : 1];
      sum = hn::Add(sum, hn::Mul(Get(term[series]), Get(term[series])));
    }
  }
  for (Vector& sum : squares) sum = hn::Div(hn::Set(Floats(), 1), hn::Sqrt(sum));
  for (auto& term : terms) {
    for (int series = 0; series < kSeries; ++series) {
      Put(hn::Mul(Get(term[series]), squares[series % kChannels == 0 ? 0 : 1]), term[series]);
    }
  }
}

// A gradient's own angle is that to its spoke plus the spoke's, so the histogram's harmonics are
// the terms in which both have the same order.
void SumDirections(const Terms& terms, Lanes<float>* bins) {
  const DiscTables& tables = DiscTables::Get();
  for (int bin = 0; bin < kSpokes; ++bin) Put(hn::Zero(Floats()), bins[bin]);
  for (int order = 1; order <= kGradientOrders; ++order) {
    const auto& cosines = terms[2 * order - 1];
    const auto& sines = terms[2 * order];
    Vector real = hn::Zero(Floats());
    Vector imaginary = real;
    for (int band = 0; band < kBands; ++band) {
      const int series = band * kChannels + 2 * order;
      const float weight = kBandsInDirection[band] * kOrdersInDirection[order - 1];
      real = hn::Add(real, Times(hn::Sub(Get(cosines[series]), Get(sines[series + 1])), weight));
      imaginary =
          hn::Add(imaginary, Times(hn::Add(Get(sines[series]), Get(cosines[series + 1])), weight));
    }
    for (int bin = 0; bin < kSpokes; ++bin) {
      const Direction wave = tables.Wave(order, bin);
      Put(hn::Add(Get(bins[bin]), hn::Add(Times(real, wave.real()), Times(imaginary, wave.imag()))),
          bins[bin]);
    }
  }
}

void MeasureLanes(const ScaleSpace& space, std::span<const Blob> blobs, Disc* discs) {
  Places places;
  for (size_t lane = 0; lane < kDiscsAtOnce; ++lane) {
    const Blob& blob = blobs[std::min(lane, blobs.size() - 1)];
    const ScaleSpace::Level& level = space.levels()[blob.level];
    places.x[lane] = blob.x / level.pitch;
    places.y[lane] = blob.y / level.pitch;
    places.spacing[lane] = blob.size * (kDiscRadius / kRings) / level.pitch;
    places.last_x[lane] = static_cast<float>(level.width) - 1.001F;
    places.last_y[lane] = static_cast<float>(level.height) - 1.001F;
    places.offset[lane] = level.offset;
    places.width[lane] = level.width;
  }
  const auto& half_steps = DiscTables::Get().half_steps;
  alignas(64) Ray rays[2];
  alignas(64) Spokes spokes;
  SampleRay(space.samples().data(), places, half_steps.back(), rays[1]);
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    SampleRay(space.samples().data(), places, half_steps[2 * spoke + 1], rays[spoke % 2]);
    PoolSpoke(rays[1 - spoke % 2], rays[spoke % 2], spokes[spoke]);
  }
  alignas(64) Terms terms;
  alignas(64) Lanes<float> bins[kSpokes];
  FourierTransform(spokes, terms);
  Normalise(terms);
  SumDirections(terms, bins);
  for (size_t lane = 0; lane < blobs.size(); ++lane) {
    for (int term = 0; term < kTerms; ++term) {
      for (int i = 0; i < kSeries; ++i) discs[lane].harmonics[term][i] = terms[term][i][lane];
    }
    for (int bin = 0; bin < kSpokes; ++bin) discs[lane].directions[bin] = bins[bin][lane];
  }
}

void MeasureKernel(const ScaleSpace& space, std::span<const Blob> blobs, Disc* discs) {
  const size_t step = hn::Lanes(Floats());
  for (size_t first = 0; first < blobs.size(); first += step) {
    MeasureLanes(space, blobs.subspan(first, std::min(step, blobs.size() - first)), discs + first);
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::keypoints {

const DiscTables& DiscTables::Get() {
  static const DiscTables kTables = [] {
    DiscTables tables;
    for (int i = 0; i < 2 * kSpokes; ++i) {
      const double angle = std::numbers::pi * i / kSpokes;
      tables.half_steps[i] = Direction(std::complex(portable::Cos(angle), portable::Sin(angle)));
    }
    for (int ring = 0; ring < kRings; ++ring) {
      const double radius = (ring + 0.5) / kRings;
      // Outer cells are larger, but move more under a change of view.
      const double weight = std::sqrt(radius) * (1 - 0.3 * radius * radius);
      const double place = std::clamp(radius * kBands - 0.5, 0.0, kBands - 1.0);
      for (int band = 0; band < kBands; ++band) {
        tables.bands[ring][band] =
            static_cast<float>(weight * std::max(0.0, 1 - std::abs(place - band)));
      }
    }
    return tables;
  }();
  return kTables;
}

void MeasureDiscs(const ScaleSpace& space, std::span<const Blob> blobs, Disc* discs) {
  BOCAGE_DISPATCH(MeasureKernel)(space, blobs, discs);
}

void FindDirections(const Disc& disc, float min_share, std::vector<Direction>& found) {
  const auto& bins = disc.directions;
  const float highest = std::ranges::max(bins);
  found.clear();
  for (int bin = 0; bin < kSpokes; ++bin) {
    if (bins[bin] < min_share * highest) continue;
    const float before = bins[(bin + kSpokes - 1) % kSpokes];
    const float after = bins[(bin + 1) % kSpokes];
    if (bins[bin] <= before || bins[bin] < after) continue;
    const float angle = static_cast<float>(std::numbers::pi / kSpokes) * (after - before) /
                        (2 * bins[bin] - before - after);
    found.push_back(DiscTables::Get().Wave(1, bin) * Direction(1 - angle * angle / 2, angle));
    if (bins[bin] == highest) std::swap(found.front(), found.back());
  }
}

Harmonics Turned(const Harmonics& harmonics, Direction direction) {
  Harmonics turned;
  turned[0] = harmonics[0];
  Direction wave = 1;
  for (int order = 1; order <= kOrders; ++order) {
    wave *= direction;
    const auto& cosines = harmonics[2 * order - 1];
    const auto& sines = harmonics[2 * order];
    for (int i = 0; i < kSeries; ++i) {
      turned[2 * order - 1][i] = cosines[i] * wave.real() + sines[i] * wave.imag();
      turned[2 * order][i] = sines[i] * wave.real() - cosines[i] * wave.imag();
    }
  }
  return turned;
}

}  // namespace bocage::keypoints
#endif
