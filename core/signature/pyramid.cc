#include "core/signature/pyramid.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/signature/pyramid.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bocage::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ln = lanes::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Plane::kSlack / 2>;
using Vector = hn::Vec<Floats>;

HWY_INLINE Vector At(const float* row, int x) { return hn::LoadU(Floats(), row + x); }
HWY_INLINE Vector Times(float factor, Vector v) { return hn::Mul(hn::Set(Floats(), factor), v); }

const float* ClampedRow(const Plane& plane, int y) {
  return plane.Row(std::clamp(y, 0, plane.height() - 1));
}

HWY_INLINE Vector Binomial(Vector a, Vector b, Vector c, Vector d, Vector e) {
  return Times(1.0F / 16, hn::Add(hn::Add(hn::Add(a, e), Times(4, hn::Add(b, d))), Times(6, c)));
}

// Expansion's taps, on a coarse pixel and between two.
HWY_INLINE Vector OnPixel(Vector before, Vector centre, Vector after) {
  return Times(1.0F / 8, hn::Add(hn::Add(before, after), Times(6, centre)));
}
HWY_INLINE Vector BetweenPixels(Vector a, Vector b) { return Times(0.5F, hn::Add(a, b)); }

void ReduceKernel(const Plane& fine, Plane& coarse) {
  const Floats d;
  coarse.Resize((fine.width() + 1) / 2, (fine.height() + 1) / 2);
  std::vector<float> buffer(fine.width() + 2 * Plane::kSlack);
  float* row = buffer.data() + 2;
  for (int y = 0; y < coarse.height(); ++y) {
    const float* in[5];
    for (int i = 0; i < 5; ++i) in[i] = ClampedRow(fine, 2 * y + i - 2);
    for (int x = 0; x < fine.width(); x += ln::Step(d)) {
      hn::StoreU(Binomial(At(in[0], x), At(in[1], x), At(in[2], x), At(in[3], x), At(in[4], x)), d,
                 row + x);
    }
    row[-2] = row[-1] = row[0];
    row[fine.width()] = row[fine.width() + 1] = row[fine.width() - 1];
    for (int x = 0; x < coarse.width(); x += ln::Step(d)) {
      Vector a, b, c, e, f, unused;  // NOLINT(readability-isolate-declaration)
      hn::LoadInterleaved2(d, &row[2 * x - 2], a, b);
      hn::LoadInterleaved2(d, &row[2 * x], c, e);
      hn::LoadInterleaved2(d, &row[2 * x + 2], f, unused);
      hn::StoreU(Binomial(a, b, c, e, f), d, coarse.Row(y) + x);
    }
  }
}

// Yields the rows of a level at twice its size.
class Expander {
 public:
  explicit Expander(const Plane& coarse)
      : coarse_(coarse), narrow_(coarse.width() + Plane::kSlack), wide_(2 * narrow_.size()) {}

  const float* Row(int y) {
    const Floats d;
    const int width = coarse_.width();
    const float* above = ClampedRow(coarse_, y / 2 - 1);
    const float* centre = coarse_.Row(y / 2);
    const float* below = ClampedRow(coarse_, y / 2 + 1);
    float* row = narrow_.data() + 1;
    for (int x = 0; x < width; x += ln::Step(d)) {
      hn::StoreU(y % 2 == 0 ? OnPixel(At(above, x), At(centre, x), At(below, x))
                            : BetweenPixels(At(centre, x), At(below, x)),
                 d, row + x);
    }
    row[-1] = row[0];
    row[width] = row[width - 1];
    for (int x = 0; x < width; x += ln::Step(d)) {
      hn::StoreInterleaved2(OnPixel(At(row, x - 1), At(row, x), At(row, x + 1)),
                            BetweenPixels(At(row, x), At(row, x + 1)), d, &wide_[2 * x]);
    }
    return wide_.data();
  }

 private:
  const Plane& coarse_;
  std::vector<float> narrow_;
  std::vector<float> wide_;
};

// How far a tone is from white, for the `lighter` lanes, or else from black.
HWY_INLINE Vector Room(hn::Mask<Floats> lighter, Vector tone) {
  return hn::IfThenElse(lighter, hn::Sub(hn::Set(Floats(), 1), tone), tone);
}

// One less the contrast.
HWY_INLINE Vector RoomLeft(hn::Mask<Floats> lighter, Vector tone, Vector surround) {
  const Vector margin = hn::Set(Floats(), kToneMargin);
  return hn::Div(hn::Add(Room(lighter, tone), margin), hn::Add(Room(lighter, surround), margin));
}

void MeasureContrastKernel(const Plane& fine, const Plane& coarse, Plane& contrast) {
  const Floats d;
  contrast.Resize(fine.width(), fine.height());
  Expander surrounds(coarse);
  for (int y = 0; y < fine.height(); ++y) {
    const float* surround = surrounds.Row(y);
    for (int x = 0; x < fine.width(); x += ln::Step(d)) {
      const Vector tone = At(fine.Row(y), x);
      const Vector left = RoomLeft(hn::Gt(tone, At(surround, x)), tone, At(surround, x));
      hn::StoreU(hn::Sub(hn::Set(d, 1), left), d, contrast.Row(y) + x);
    }
  }
}

void EnhanceKernel(const Plane& fine, const Plane& coarse, const Plane& rebuilt_coarse,
                   Plane& rebuilt) {
  const Floats d;
  const int width = fine.width();
  rebuilt.Resize(width, fine.height());
  Expander old_surrounds(coarse);
  Expander new_surrounds(rebuilt_coarse);
  for (int y = 0; y < fine.height(); ++y) {
    const float* old_surround = old_surrounds.Row(y);
    const float* new_surround = new_surrounds.Row(y);
    const float* in = fine.Row(y);
    float* out = rebuilt.Row(y);
    for (int x = 0; x < width; x += ln::Step(d)) {
      const auto lighter = hn::Gt(At(in, x), At(old_surround, x));
      const Vector left = RoomLeft(lighter, At(in, x), At(old_surround, x));
      const Vector room = hn::Mul(Room(lighter, At(new_surround, x)), hn::Mul(left, left));
      hn::StoreU(Room(lighter, hn::Max(room, hn::Set(d, kToneMargin * kToneMargin))), d, out + x);
    }
  }
}

void FindPeaksKernel(const Plane& contrast, float floor, std::vector<Peak>& peaks) {
  const Floats d;
  peaks.clear();
  for (int y = 1; y + 1 < contrast.height(); ++y) {
    for (int x = 1; x + 1 < contrast.width(); x += ln::Step(d)) {
      const Vector centre = At(contrast.Row(y), x);
      Vector highest = centre;
      for (int i = 0; i < 9; ++i) {
        highest = hn::Max(highest, At(contrast.Row(y + i / 3 - 1), x + i % 3 - 1));
      }
      const auto is_peak = hn::And(hn::Eq(centre, highest), hn::Gt(centre, hn::Set(d, floor)));
      uint64_t found = ln::BitsOf(d, hn::And(is_peak, hn::FirstN(d, contrast.width() - 1 - x)));
      for (; found != 0; found &= found - 1) {
        const int column = x + std::countr_zero(found);
        peaks.push_back(
            {contrast.Row(y)[column], static_cast<uint16_t>(column), static_cast<uint16_t>(y)});
      }
    }
  }
}

}  // namespace
}  // namespace bocage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage {

HWY_EXPORT(ReduceKernel);
HWY_EXPORT(MeasureContrastKernel);
HWY_EXPORT(EnhanceKernel);
HWY_EXPORT(FindPeaksKernel);

void Reduce(const Plane& fine, Plane& coarse) { HWY_DYNAMIC_DISPATCH(ReduceKernel)(fine, coarse); }

void MeasureContrast(const Plane& fine, const Plane& coarse, Plane& contrast) {
  HWY_DYNAMIC_DISPATCH(MeasureContrastKernel)(fine, coarse, contrast);
}

void Enhance(const Plane& fine, const Plane& coarse, const Plane& rebuilt_coarse, Plane& rebuilt) {
  HWY_DYNAMIC_DISPATCH(EnhanceKernel)(fine, coarse, rebuilt_coarse, rebuilt);
}

void FindPeaks(const Plane& contrast, float floor, std::vector<Peak>& peaks) {
  HWY_DYNAMIC_DISPATCH(FindPeaksKernel)(contrast, floor, peaks);
}

}  // namespace bocage
#endif
