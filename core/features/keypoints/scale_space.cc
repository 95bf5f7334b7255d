#include "core/features/keypoints/scale_space.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/base/portable_math.h"
#include "core/image/filters.h"
#include "core/image/resample.h"

#define HWY_TARGET_INCLUDE "core/features/keypoints/scale_space.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::keypoints)
using Floats = hn::CappedTag<float, 16>;

void HessianKernel(const Plane& plane, float gain, Plane& response) {
  const Floats d;
  for (int y = 1; y + 1 < plane.height(); ++y) {
    const float* above = plane.Row(y - 1);
    const float* row = plane.Row(y);
    const float* below = plane.Row(y + 1);
    float* out = response.Row(y);
    for (int x = 1, end = plane.width() - 1; x < end; x += ln::Step(d)) {
      const auto twice = hn::Add(hn::LoadU(d, row + x), hn::LoadU(d, row + x));
      const auto xx = hn::Sub(hn::Add(hn::LoadU(d, row + x - 1), hn::LoadU(d, row + x + 1)), twice);
      const auto yy = hn::Sub(hn::Add(hn::LoadU(d, above + x), hn::LoadU(d, below + x)), twice);
      const auto xy =
          hn::Mul(hn::Set(d, 0.25F),
                  hn::Sub(hn::Sub(hn::LoadU(d, below + x + 1), hn::LoadU(d, below + x - 1)),
                          hn::Sub(hn::LoadU(d, above + x + 1), hn::LoadU(d, above + x - 1))));
      const auto determinant = hn::Sub(hn::Mul(xx, yy), hn::Mul(xy, xy));
      hn::StoreU(hn::Mul(hn::Set(d, gain), determinant), d, out + x);
    }
    out[0] = out[plane.width() - 1] = 0;
  }
}

void FindMaximaKernel(const Plane& finer, const Plane& response, const Plane& coarser, float floor,
                      int margin, std::vector<Pixel>& maxima) {
  const Floats d;
  const int end = response.width() - margin;
  const size_t stride = response.stride();
  maxima.clear();
  for (int y = margin; y < response.height() - margin; ++y) {
    const float* row = response.Row(y);
    const float* before = finer.Row(y);
    const float* after = coarser.Row(y);
    // A word of bits at a time, as nobody could predict which vectors have a maximum.
    for (int first = margin; first < end; first += 64) {
      uint64_t found = 0;
      for (int x = first; x < std::min(first + 64, end); x += ln::Step(d)) {
        const auto sides = [&](const float* at) {
          return hn::Max(hn::LoadU(d, at - 1), hn::LoadU(d, at + 1));
        };
        const float* above = row + x - stride;
        const float* below = row + x + stride;
        const auto around = hn::Max(hn::Max(hn::Max(sides(above), hn::LoadU(d, above)),
                                            hn::Max(sides(below), hn::LoadU(d, below))),
                                    sides(row + x));
        const auto beyond =
            hn::Max(hn::Max(hn::LoadU(d, before + x), hn::LoadU(d, after + x)), hn::Set(d, floor));
        const auto centre = hn::LoadU(d, row + x);
        found |= ln::BitsOf(d, hn::And(hn::Ge(centre, around), hn::Gt(centre, beyond)))
                 << (x - first);
      }
      if (end - first < 64) found &= (uint64_t{1} << (end - first)) - 1;
      for (; found != 0; found &= found - 1) maxima.push_back({first + std::countr_zero(found), y});
    }
  }
}

void ToSamplesKernel(const Plane& plane, uint16_t* samples) {
  const Floats d;
  const hn::Rebind<uint16_t, Floats> narrow;
  for (int y = 0; y < plane.height(); ++y, samples += plane.width()) {
    const float* row = plane.Row(y);
    for (int x = 0, end = plane.width(); x < end; x += ln::Step(d)) {
      const auto scaled = hn::NearestInt(hn::Mul(hn::LoadU(d, row + x), hn::Set(d, 256)));
      hn::StoreU(hn::DemoteTo(narrow, scaled), narrow, samples + x);
    }
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::keypoints {
namespace {

constexpr int kLevelsPerOctave = 2;
constexpr float kFirstBlur = 0.85F;
constexpr int kMinOctaveSide = 12;

float SizeRatio(double levels) {
  return static_cast<float>(portable::Exp(levels * std::numbers::ln2 / kLevelsPerOctave));
}

// Where the parabola through three values peaks, from the middle one.
float PeakOffset(float before, float at, float after) {
  return (after - before) / (2 * (2 * at - before - after) + 1e-12F);
}

// Sorts them too. Of equals, the earlier comes first.
void KeepStrongest(size_t count, std::vector<Blob>& blobs) {
  std::vector<uint64_t> keys(blobs.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i] = uint64_t{~std::bit_cast<uint32_t>(blobs[i].strength)} << 32 | i;
  }
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  std::vector<Blob> strongest(std::min(count, keys.size()));
  for (size_t i = 0; i < strongest.size(); ++i) strongest[i] = blobs[keys[i] & UINT32_MAX];
  blobs = std::move(strongest);
}

}  // namespace

void HessianResponse(const Plane& plane, float gain, Plane& response) {
  response.Resize(plane.width(), plane.height());
  BOCAGE_DISPATCH(HessianKernel)(plane, gain, response);
  std::fill_n(response.Row(0), plane.width(), 0.0F);
  std::fill_n(response.Row(plane.height() - 1), plane.width(), 0.0F);
}

void FindMaxima(const Plane& finer, const Plane& response, const Plane& coarser, float floor,
                int margin, std::vector<Pixel>& maxima) {
  BOCAGE_DISPATCH(FindMaximaKernel)(finer, response, coarser, floor, margin, maxima);
}

void ScaleSpace::Keep(const Plane& plane, float pitch) {
  const int offset =
      levels_.empty() ? 0 : levels_.back().offset + levels_.back().width * levels_.back().height;
  levels_.push_back({offset, plane.width(), plane.height(), pitch});
  const size_t end = offset + plane.width() * plane.height() + Plane::kSlack;
  if (samples_.size() < end) samples_.resize(end);
  BOCAGE_DISPATCH(ToSamplesKernel)(plane, &samples_[offset]);
}

void ScaleSpace::FindBlobs(const Plane& finer, const Plane& response, const Plane& coarser,
                           float blur, int level) {
  constexpr float kMinResponse = 2.5F;  // Above a sensor's noise.
  constexpr float kMargin = 3;          // From the edges, in blurs.
  constexpr float kLogStep = std::numbers::ln2_v<float> / kLevelsPerOctave;
  static thread_local std::vector<Pixel> maxima;
  const int margin = static_cast<int>(kMargin * blur);
  FindMaxima(finer, response, coarser, kMinResponse, margin, maxima);
  const float pitch = levels_[level].pitch;
  for (const auto [x, y] : maxima) {
    const float at = response.Row(y)[x];
    const float before = finer.Row(y)[x];
    const float after = coarser.Row(y)[x];
    const float* row = response.Row(y) + x;
    const float across = PeakOffset(row[-1], at, row[1]);
    const float down = PeakOffset(response.Row(y - 1)[x], at, response.Row(y + 1)[x]);
    const float size = pitch * blur * (1 + kLogStep * PeakOffset(before, at, after));
    // Large blobs are favoured: they are few, and are all that a small or blurred view has.
    blobs_.push_back({pitch * (static_cast<float>(x) + across),
                      pitch * (static_cast<float>(y) + down), size, std::sqrt(at * size), level});
  }
}

void ScaleSpace::Build(const Plane& tones) {
  // The variance of the blur that pixels have already.
  constexpr double kPixelBlur = 0.25;
  static thread_local Plane plane;
  static thread_local Plane next_octave;
  static thread_local std::array<Plane, 3> responses;
  levels_.clear();
  blobs_.clear();
  Blur(tones, std::sqrt(kFirstBlur * kFirstBlur - kPixelBlur), plane);
  for (float pitch = 1; std::min(plane.width(), plane.height()) >= kMinOctaveSide; pitch *= 2) {
    const int base = static_cast<int>(levels_.size());
    for (int i = 0; i < kLevelsPerOctave + 2; ++i) {
      const float blur = kFirstBlur * SizeRatio(i);
      if (i > 0) Blur(plane, blur * std::sqrt(1 - SizeRatio(-2)), plane);
      if (i < kLevelsPerOctave) Keep(plane, pitch);
      if (i == kLevelsPerOctave) Decimate(plane, next_octave);
      // Differences of pixels blur a little more.
      const float variance = blur * blur + 0.15F;
      HessianResponse(plane, variance * variance, responses[i % 3]);
      if (i >= 2) {
        FindBlobs(responses[(i - 2) % 3], responses[(i - 1) % 3], responses[i % 3],
                  kFirstBlur * SizeRatio(i - 1), base + i - 2);
      }
    }
    std::swap(plane, next_octave);
  }
}

std::vector<Blob> ScaleSpace::Strongest(size_t count) const {
  constexpr int kZones = 6;
  std::vector<Blob> blobs = blobs_;
  KeepStrongest(3 * count, blobs);
  // Each is discounted for the stronger ones near it, so that a caption or a busy corner cannot
  // take the whole quota.
  float stronger[kZones][kZones] = {};
  const float step = kZones * kZones / static_cast<float>(count);
  for (Blob& blob : blobs) {
    float& discount = stronger[static_cast<int>(blob.y) * kZones / levels_[0].height]
                              [static_cast<int>(blob.x) * kZones / levels_[0].width];
    blob.strength /= 1 + discount;
    discount += step;
  }
  KeepStrongest(count, blobs);
  return blobs;
}

}  // namespace bocage::keypoints
#endif
