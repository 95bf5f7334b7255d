#include "core/learners/fisher/codebook.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#define HWY_TARGET_INCLUDE "core/learners/fisher/codebook.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::fisher)
using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using Shorts = hn::Rebind<int16_t, Floats>;

HWY_INLINE hn::Vec<Ints> LoadShorts(const int16_t* from) {
  return hn::PromoteTo(Ints(), hn::LoadU(Shorts(), from));
}

// Rounds towards zero.
HWY_INLINE void StoreShorts(hn::Vec<Floats> values, int16_t* to) {
  hn::StoreU(hn::DemoteTo(Shorts(), hn::ConvertTo(Ints(), values)), Shorts(), to);
}

void ScalePointsKernel(std::span<const Patch> patches, const int32_t* products, const Reals& gains,
                       const Reals& offsets, Point* points) {
  const Floats d;
  const auto limit = hn::Set(d, kMaxCoordinate);
  for (size_t i = 0; i < patches.size(); ++i, products += kDimensions) {
    const auto contrast = hn::Set(d, patches[i].gain);
    for (int j = 0; j < kDimensions; j += ln::Step(d)) {
      const auto product = hn::Mul(hn::ConvertTo(d, hn::LoadU(Ints(), products + j)), contrast);
      const auto value =
          hn::Sub(hn::Mul(product, hn::LoadU(d, &gains[j])), hn::LoadU(d, &offsets[j]));
      StoreShorts(hn::Min(hn::Max(value, hn::Neg(limit)), limit), &points[i][j]);
    }
  }
}

// A bias holds its code in the bits that a shifted product leaves free.
void PickCodesKernel(const int32_t* products, int count, std::span<const int32_t> biases,
                     uint8_t* codes) {
  static_assert(kMaxCodes == 1 << 7);
  const Ints d;
  for (int i = 0; i < count; ++i, products += biases.size()) {
    auto best = hn::Set(d, std::numeric_limits<int32_t>::min());
    for (size_t code = 0; code < biases.size(); code += hn::Lanes(d)) {
      best = hn::Max(best, hn::Add(hn::ShiftLeft<7>(hn::LoadU(d, products + code)),
                                   hn::LoadU(d, &biases[code])));
    }
    codes[i] = hn::GetLane(hn::MaxOfLanes(d, best)) & (kMaxCodes - 1);
  }
}

void AddResidualsKernel(const Point* centres, std::span<const Patch> patches, const Point* points,
                        const uint8_t* codes, Moments* moments) {
  const Floats d;
  for (size_t i = 0; i < patches.size(); ++i) {
    Moments& sums = moments[codes[i]];
    const Point& centre = centres[codes[i]];
    const auto weight = hn::Set(d, patches[i].weight);
    sums.weight += patches[i].weight;
    for (int j = 0; j < kDimensions; j += ln::Step(d)) {
      const auto residual =
          hn::ConvertTo(d, hn::Sub(LoadShorts(&points[i][j]), LoadShorts(&centre[j])));
      const auto weighted = hn::Mul(weight, residual);
      hn::Store(hn::Add(hn::Load(d, &sums.first[j]), weighted), d, &sums.first[j]);
      hn::Store(hn::Add(hn::Load(d, &sums.second[j]), hn::Mul(weighted, residual)), d,
                &sums.second[j]);
    }
  }
}

// The signed power 3/8, so that a burst of like patches counts for little.
HWY_INLINE hn::Vec<Floats> Dampen(hn::Vec<Floats> value) {
  const auto fourth_root = hn::Sqrt(hn::Sqrt(hn::Abs(value)));
  return hn::CopySign(hn::Mul(fourth_root, hn::Sqrt(fourth_root)), value);
}

// Standardises and dampens the moments, and gives the whole its length.
void NormaliseKernel(const Codebook& book, std::span<Moments> moments, int16_t* vector) {
  const Floats d;
  Reals totals{};
  for (size_t code = 0; code < moments.size(); ++code) {
    Moments& sums = moments[code];
    const auto rarity = hn::Set(d, book.rarities[code]);
    for (int j = 0; j < kDimensions; j += ln::Step(d)) {
      const auto precision = hn::LoadU(d, &book.precisions[code * kDimensions + j]);
      const auto mean = Dampen(hn::Mul(hn::Mul(hn::Load(d, &sums.first[j]), precision), rarity));
      const auto squares = hn::Mul(hn::Mul(hn::Load(d, &sums.second[j]), precision), precision);
      const auto spread = Dampen(
          hn::Mul(hn::Mul(hn::Sub(squares, hn::Set(d, sums.weight)), hn::Set(d, 0.707F)), rarity));
      hn::Store(mean, d, &sums.first[j]);
      hn::Store(spread, d, &sums.second[j]);
      const auto length = hn::Add(hn::Mul(mean, mean), hn::Mul(spread, spread));
      hn::StoreU(hn::Add(hn::LoadU(d, &totals[j]), length), d, &totals[j]);
    }
  }
  const auto scale =
      hn::Set(d, kVectorLength / std::sqrt(std::accumulate(totals.begin(), totals.end(), 1e-9F)));
  for (const Moments& sums : moments) {
    for (const Reals* values : {&sums.first, &sums.second}) {
      for (int j = 0; j < kDimensions; j += ln::Step(d), vector += ln::Step(d)) {
        const auto value = hn::Mul(hn::Load(d, &(*values)[j]), scale);
        StoreShorts(hn::Add(value, hn::CopySign(hn::Set(d, 0.5F), value)), vector);
      }
    }
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::fisher {
namespace {

// Patches are worked on this many at a time, which keeps them in the nearest cache.
constexpr int kBatch = 32;
constexpr int kMaxPatchSize = std::ranges::max(kFamilies, {}, &Family::PatchSize).PatchSize();

}  // namespace

Projection::Projection(std::vector<int16_t> axes, const Reals& gains, const Reals& offsets)
    : axes_(std::move(axes)),
      gains_(gains),
      offsets_(offsets),
      packed_(static_cast<int>(axes_.size()) / kDimensions, kDimensions,
              [&](int value, int axis) { return axes_[value * kDimensions + axis]; }) {}

void Projection::Apply(const Family& family, std::span<const Patch> patches, const int16_t* values,
                       Point* points) const {
  alignas(64) std::array<int32_t, kBatch * kDimensions> products;
  const int size = family.PatchSize();
  for (size_t first = 0; first < patches.size(); first += kBatch) {
    const int count = std::min<int>(kBatch, static_cast<int>(patches.size() - first));
    Multiply(values + first * size, count, size, packed_, products.data());
    BOCAGE_DISPATCH(ScalePointsKernel)
    (patches.subspan(first, count), products.data(), gains_, offsets_, points + first);
  }
  const float scale = family.position * kPointScale;
  for (size_t i = 0; scale > 0 && i < patches.size(); ++i) {
    points[i][kDimensions - 2] = static_cast<int16_t>(scale * patches[i].x);
    points[i][kDimensions - 1] = static_cast<int16_t>(scale * patches[i].y);
  }
}

void Projection::Write(ByteWriter& writer) const {
  writer.Put(axes_, std::vector(gains_.begin(), gains_.end()),
             std::vector(offsets_.begin(), offsets_.end()));
}

Projection Projection::Read(ByteReader& reader, const Family& family) {
  std::vector<int16_t> axes = reader.GetVector<int16_t>();
  reader.Require(std::ssize(axes) == family.PatchSize() * kDimensions);
  Reals gains;
  Reals offsets;
  std::ranges::copy(reader.GetReals(kDimensions, 0, 1e9F), gains.begin());
  std::ranges::copy(reader.GetReals(kDimensions, -1e9F, 1e9F), offsets.begin());
  return reader.ok() ? Projection(std::move(axes), gains, offsets) : Projection();
}

Quantiser::Quantiser(std::vector<Point> centres)
    : centres_(std::move(centres)),
      packed_(kDimensions, static_cast<int>(centres_.size()),
              [&](int axis, int code) { return centres_[code][axis]; }) {
  for (const Point& centre : centres_) {
    const int squares = std::inner_product(centre.begin(), centre.end(), centre.begin(), 0);
    biases_.push_back(static_cast<int32_t>(biases_.size()) - squares / 2 * kMaxCodes);
  }
}

void Quantiser::Assign(std::span<const Point> points, uint8_t* codes) const {
  alignas(64) std::array<int32_t, kBatch * kMaxCodes> products;
  for (size_t first = 0; first < points.size(); first += kBatch) {
    const int count = std::min<int>(kBatch, static_cast<int>(points.size() - first));
    Multiply(reinterpret_cast<const int16_t*>(&points[first]), count, kDimensions, packed_,
             products.data());
    BOCAGE_DISPATCH(PickCodesKernel)(products.data(), count, biases_, codes + first);
  }
}

void AddResiduals(const Quantiser& quantiser, std::span<const Patch> patches, const Point* points,
                  const uint8_t* codes, Moments* moments) {
  BOCAGE_DISPATCH(AddResidualsKernel)(quantiser.centres().data(), patches, points, codes, moments);
}

void Codebook::Describe(const Family& family, std::span<const Patch> patches, int16_t* vector,
                        uint8_t* codes) const {
  alignas(64) std::array<int16_t, kBatch * kMaxPatchSize> values;
  alignas(64) std::array<Point, kBatch> points;
  std::vector<Moments> moments(family.codes);
  for (size_t first = 0; first < patches.size(); first += kBatch) {
    const auto batch = patches.subspan(first, std::min<size_t>(kBatch, patches.size() - first));
    GatherPatches(batch, family, values.data());
    projection.Apply(family, batch, values.data(), points.data());
    quantiser.Assign(std::span(points).first(batch.size()), codes + first);
    AddResiduals(quantiser, batch, points.data(), codes + first, moments.data());
  }
  BOCAGE_DISPATCH(NormaliseKernel)(*this, moments, vector);
}

void Codebook::Write(ByteWriter& writer) const {
  writer.Put(projection, quantiser.centres(), precisions, rarities);
}

Codebook Codebook::Read(ByteReader& reader, const Family& family) {
  Codebook book{.projection = Projection::Read(reader, family)};
  std::vector<Point> centres = reader.GetVector<Point>();
  reader.Require(std::ssize(centres) == family.codes);
  for (const Point& centre : centres) {
    for (const int16_t value : centre) reader.Require(std::abs(value) <= kMaxCoordinate);
  }
  if (reader.ok()) book.quantiser = Quantiser(std::move(centres));
  book.precisions = reader.GetReals(family.codes * kDimensions, 0, 1);
  book.rarities = reader.GetReals(family.codes, 0, 1000);
  return book;
}

}  // namespace bocage::fisher
#endif
