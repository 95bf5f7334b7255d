#include "core/learners/paper/pixel_set.h"

#define HWY_TARGET_INCLUDE "core/learners/paper/pixel_set.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::paper)
constexpr int kBands = PixelSet::kBands;
constexpr int kBandRows = PixelSet::kBandRows;
using Words = hn::CappedTag<uint64_t, kBands>;
using Vector = hn::Vec<Words>;
using BandRow = uint64_t[2][kBands];

// Moves whole rows sideways by kDx pixels.
template <int kDx>
HWY_INLINE void Slide(Vector& left, Vector& right) {
  if constexpr (kDx > 0) {
    right = hn::Or(hn::ShiftLeft<1>(right), hn::ShiftRight<63>(left));
    left = hn::ShiftLeft<1>(left);
  } else if constexpr (kDx < 0) {
    left = hn::Or(hn::ShiftRight<1>(left), hn::ShiftLeft<63>(right));
    right = hn::ShiftRight<1>(right);
  }
}

// Replaces what leaves each band by what enters it from all the bands before.
template <int kDx, int kDy>
HWY_INLINE void CarryAcrossBands(BandRow& edge) {
  __uint128_t carried = 0;
  for (int i = 0; i < kBands; ++i) {
    const int band = kDy > 0 ? i : kBands - 1 - i;
    const __uint128_t leaving = __uint128_t{edge[1][band]} << 64 | edge[0][band];
    edge[0][band] = static_cast<uint64_t>(carried);
    edge[1][band] = static_cast<uint64_t>(carried >> 64);
    if constexpr (kDx > 0) carried <<= kBandRows;
    if constexpr (kDx < 0) carried >>= kBandRows;
    carried |= leaving;
  }
}

// Finds the pixels that are one or more steps of (kDx, kDy) from a pixel of `from`. `to` becomes
// these, or with kAdd gains them, and may then be `from` itself.
template <int kDx, int kDy, bool kAdd>
void Smear(const PixelSet& from, PixelSet& to) {
  const Words d;
  alignas(64) BandRow edge;
  for (int band = 0; band < kBands; band += ln::Step(d)) {
    Vector left = hn::Zero(d);
    Vector right = hn::Zero(d);
    for (int i = 0; i < kBandRows; ++i) {
      const BandRow& row = from.words[kDy > 0 ? i : kBandRows - 1 - i];
      Slide<kDx>(left, right);
      left = hn::Or(left, hn::Load(d, row[0] + band));
      right = hn::Or(right, hn::Load(d, row[1] + band));
    }
    hn::Store(left, d, edge[0] + band);
    hn::Store(right, d, edge[1] + band);
  }
  CarryAcrossBands<kDx, kDy>(edge);
  for (int band = 0; band < kBands; band += ln::Step(d)) {
    Vector left = hn::Load(d, edge[0] + band);
    Vector right = hn::Load(d, edge[1] + band);
    for (int i = 0; i < kBandRows; ++i) {
      const int y = kDy > 0 ? i : kBandRows - 1 - i;
      const Vector new_left = hn::Load(d, from.words[y][0] + band);
      const Vector new_right = hn::Load(d, from.words[y][1] + band);
      uint64_t* to_left = to.words[y][0] + band;
      uint64_t* to_right = to.words[y][1] + band;
      Slide<kDx>(left, right);
      hn::Store(kAdd ? hn::Or(left, hn::Load(d, to_left)) : left, d, to_left);
      hn::Store(kAdd ? hn::Or(right, hn::Load(d, to_right)) : right, d, to_right);
      left = hn::Or(left, new_left);
      right = hn::Or(right, new_right);
    }
  }
}

// The bits past the first set bit, going in the direction of kDx.
template <int kDx>
HWY_INLINE Vector BitsBeyond(Vector bits) {
  if constexpr (kDx > 0) {
    return hn::Xor(bits, hn::Sub(hn::Zero(Words()), bits));
  } else {
    bits = hn::Or(bits, hn::ShiftRight<1>(bits));
    bits = hn::Or(bits, hn::ShiftRight<2>(bits));
    bits = hn::Or(bits, hn::ShiftRight<4>(bits));
    bits = hn::Or(bits, hn::ShiftRight<8>(bits));
    bits = hn::Or(bits, hn::ShiftRight<16>(bits));
    return hn::ShiftRight<1>(hn::Or(bits, hn::ShiftRight<32>(bits)));
  }
}

// As Smear, along the rows.
template <int kDx>
void SmearRows(const PixelSet& from, PixelSet& to) {
  const Words d;
  constexpr int kNear = kDx > 0 ? 0 : 1;
  for (int y = 0; y < kBandRows; ++y) {
    for (int band = 0; band < kBands; band += ln::Step(d)) {
      const Vector near = hn::Load(d, from.words[y][kNear] + band);
      const Vector far = hn::Load(d, from.words[y][1 - kNear] + band);
      const Vector crossed = hn::VecFromMask(d, hn::Ne(near, hn::Zero(d)));
      hn::Store(BitsBeyond<kDx>(near), d, to.words[y][kNear] + band);
      hn::Store(hn::Or(crossed, BitsBeyond<kDx>(far)), d, to.words[y][1 - kNear] + band);
    }
  }
}

// A sector is a ray along its axis, swept sideways along its edges; so are its viewers, in reverse.
// (kDx, kDy) is a step against the axis.
template <int kDx, int kDy>
void FindViewersAgainst(const PixelSet& targets, Sector sector, PixelSet& viewers) {
  if constexpr (kDy == 0) {
    SmearRows<kDx>(targets, viewers);
    if (sector.before == Opening::k90) Smear<0, 1, true>(viewers, viewers);
    if (sector.after == Opening::k90) Smear<0, -1, true>(viewers, viewers);
  } else {
    Smear<0, kDy, false>(targets, viewers);
  }
  if (sector.before == Opening::k45) {
    Smear<kDx == 0 ? 1 : kDx, kDy == 0 ? 1 : kDy, true>(viewers, viewers);
  }
  if (sector.after == Opening::k45) {
    Smear<kDx == 0 ? -1 : kDx, kDy == 0 ? -1 : kDy, true>(viewers, viewers);
  }
}

void FindViewersKernel(const PixelSet& targets, Sector sector, PixelSet& viewers) {
  switch (sector.axis) {
    case Axis::kEast:
      return FindViewersAgainst<-1, 0>(targets, sector, viewers);
    case Axis::kWest:
      return FindViewersAgainst<1, 0>(targets, sector, viewers);
    case Axis::kSouth:
      return FindViewersAgainst<0, -1>(targets, sector, viewers);
    case Axis::kNorth:
      return FindViewersAgainst<0, 1>(targets, sector, viewers);
  }
}

bool IntersectsKernel(const PixelSet& a, const PixelSet& b) {
  const Words d;
  // A quarter of the rows, which lie all over the picture, mostly settle a "yes".
  constexpr int kQuarter = kBandRows / 2;
  for (int first = 0; first < 2 * kBandRows; first += kQuarter) {
    Vector common = hn::Zero(d);
    for (int row = first; row < first + kQuarter; ++row) {
      for (int band = 0; band < kBands; band += ln::Step(d)) {
        common = hn::OrAnd(common, hn::Load(d, a.words[row / 2][row % 2] + band),
                           hn::Load(d, b.words[row / 2][row % 2] + band));
      }
    }
    if (!hn::AllTrue(d, hn::Eq(common, hn::Zero(d)))) return true;
  }
  return false;
}

bool NarrowKernel(const PixelSet& set, const PixelSet& allowed, PixelSet& narrowed) {
  const Words d;
  Vector lost = hn::Zero(d);
  for (int row = 0; row < 2 * kBandRows; ++row) {
    for (int band = 0; band < kBands; band += ln::Step(d)) {
      const Vector before = hn::Load(d, set.words[row / 2][row % 2] + band);
      const Vector kept = hn::Load(d, allowed.words[row / 2][row % 2] + band);
      lost = hn::Or(lost, hn::AndNot(kept, before));
      hn::Store(hn::And(kept, before), d, narrowed.words[row / 2][row % 2] + band);
    }
  }
  return !hn::AllTrue(d, hn::Eq(lost, hn::Zero(d)));
}

// Gathers each bit of the codes into a set of its own; a code's set is a product of these.
void SplitByCodeKernel(const Picture& codes, CodeSets& sets) {
  const hn::CappedTag<uint8_t, 64> bytes;
  std::array<PixelSet, CodeTree::kDepth> planes{};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; x += ln::Step(bytes)) {
      const auto row = hn::LoadU(bytes, codes.Row(y) + x);
      for (int bit = 0; bit < CodeTree::kDepth; ++bit) {
        const uint64_t found = ln::BitsOf(bytes, hn::TestBit(row, hn::Set(bytes, 1 << bit)));
        planes[bit].Word(y, x / 64) |= found << (x % 64);
      }
    }
  }
  const Words d;
  for (int code = 0; code < CodeTree::kCodes; ++code) {
    for (int row = 0; row < 2 * kBandRows; ++row) {
      for (int band = 0; band < kBands; band += ln::Step(d)) {
        Vector differs = hn::Zero(d);
        for (int bit = 0; bit < CodeTree::kDepth; ++bit) {
          const Vector wanted = hn::Set(d, uint64_t{0} - ((code >> bit) & 1));
          const Vector plane = hn::Load(d, planes[bit].words[row / 2][row % 2] + band);
          differs = hn::Or(differs, hn::Xor(plane, wanted));
        }
        hn::Store(hn::Not(differs), d, sets[code].words[row / 2][row % 2] + band);
      }
    }
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::paper {

std::vector<Pixel> PixelSet::Pixels() const {
  std::vector<Pixel> pixels;
  for (int i = 0; i < kSide * kSide; ++i) {
    if (Contains(i % kSide, i / kSide)) pixels.push_back({i % kSide, i / kSide});
  }
  return pixels;
}

void SplitByCode(const Picture& codes, CodeSets& sets) {
  BOCAGE_DISPATCH(SplitByCodeKernel)(codes, sets);
}

void FindViewers(const PixelSet& targets, Sector sector, PixelSet& viewers) {
  BOCAGE_DISPATCH(FindViewersKernel)(targets, sector, viewers);
}

bool Intersects(const PixelSet& a, const PixelSet& b) {
  return BOCAGE_DISPATCH(IntersectsKernel)(a, b);
}

bool Narrow(const PixelSet& set, const PixelSet& allowed, PixelSet& narrowed) {
  return BOCAGE_DISPATCH(NarrowKernel)(set, allowed, narrowed);
}

}  // namespace bocage::paper
#endif
