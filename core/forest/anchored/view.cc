#include "core/forest/anchored/view.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/forest/anchored/view.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bocage::anchored::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ln = lanes::HWY_NAMESPACE;
using Ints = hn::CappedTag<int32_t, 16>;
using Vector = hn::Vec<Ints>;

// `share` is in 64ths.
HWY_INLINE Vector Mix(Vector from, Vector to, Vector share) {
  return hn::Add(hn::ShiftLeft<6>(from), hn::Mul(hn::Sub(to, from), share));
}

HWY_INLINE Vector Sample(const uint8_t* pixels, int width, Vector x, Vector y) {
  const Ints d;
  const Vector at =
      hn::Add(hn::Mul(hn::ShiftRight<16>(y), hn::Set(d, width)), hn::ShiftRight<16>(x));
  const Vector above = hn::GatherOffset(d, reinterpret_cast<const int32_t*>(pixels), at);
  const Vector below = hn::GatherOffset(d, reinterpret_cast<const int32_t*>(pixels + width), at);
  // Both rows are mixed at once, in the two halves of a lane.
  const Vector pairs = hn::Or(hn::And(above, hn::Set(d, 0xffff)), hn::ShiftLeft<16>(below));
  const Vector low_bytes = hn::Set(d, 0x00ff00ff);
  const Vector rows = Mix(hn::And(pairs, low_bytes), hn::And(hn::ShiftRight<8>(pairs), low_bytes),
                          hn::And(hn::ShiftRight<10>(x), hn::Set(d, 63)));
  const Vector level = Mix(hn::And(rows, hn::Set(d, 0xffff)), hn::ShiftRight<16>(rows),
                           hn::And(hn::ShiftRight<10>(y), hn::Set(d, 63)));
  return hn::ShiftRight<12>(hn::Add(level, hn::Set(d, 2048)));
}

void WarpKernel(const Source& source, const Sampling& sampling, const Box& box, Picture& grey) {
  const Ints d;
  const hn::Rebind<uint8_t, Ints> bytes;
  const Sampling s = sampling;
  const uint8_t* pixels = source.grey.data();
  const int width = source.width;
  const Vector last_x = hn::Set(d, (width - 1) << 16);
  const Vector last_y = hn::Set(d, (source.height - 1) << 16);
  const Vector lane_x = hn::Mul(hn::Iota(d, 0), hn::Set(d, s.x_across));
  const Vector lane_y = hn::Mul(hn::Iota(d, 0), hn::Set(d, s.y_across));
  alignas(64) uint8_t row[Optics::kLargeSide + 16];
  const int count = box.right - box.left;
  for (int v = box.top; v < box.bottom; ++v) {
    for (int i = 0; i < count; i += ln::Step(d)) {
      const int u = box.left + i;
      const Vector x = hn::Add(lane_x, hn::Set(d, s.x + u * s.x_across + v * s.x_down));
      const Vector y = hn::Add(lane_y, hn::Set(d, s.y + u * s.y_across + v * s.y_down));
      const Vector level = Sample(pixels, width, hn::Clamp(x, hn::Zero(d), last_x),
                                  hn::Clamp(y, hn::Zero(d), last_y));
      hn::StoreU(hn::DemoteTo(bytes, level), bytes, row + i);
    }
    std::copy_n(row, count, grey.Row(v) + box.left);
  }
}

void RelightKernel(uint8_t* levels, const int8_t* noise, int count, int gain, int grain,
                   int offset) {
  const hn::CappedTag<int16_t, 32> d;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  const hn::Rebind<int8_t, decltype(d)> signed_bytes;
  const auto set = [&](int value) HWY_ATTR { return hn::Set(d, static_cast<int16_t>(value)); };
  for (int i = 0; i < count; i += ln::Step(d)) {
    const auto lit = hn::Mul(hn::PromoteTo(d, hn::LoadU(bytes, levels + i)), set(gain));
    const auto speck = hn::Mul(hn::PromoteTo(d, hn::LoadU(signed_bytes, noise + i)), set(grain));
    const auto level = hn::ShiftRight<6>(hn::Add(hn::Add(lit, speck), set(offset)));
    hn::StoreU(hn::DemoteTo(bytes, level), bytes, levels + i);
  }
}

}  // namespace
}  // namespace bocage::anchored::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage::anchored {
namespace {

Sampling SamplingOf(const Pose& pose, int view_side, int width, int height) {
  const auto fixed = [](double value) { return static_cast<int32_t>(value * 65536); };
  const double first = 0.5 / view_side - 0.5;
  return {.x = fixed((pose.x + first * (pose.a + pose.b) + 0.5) * width - 0.5),
          .y = fixed((pose.y + first * (pose.c + pose.d) + 0.5) * height - 0.5),
          .x_across = fixed(pose.a * width / view_side),
          .y_across = fixed(pose.c * height / view_side),
          .x_down = fixed(pose.b * width / view_side),
          .y_down = fixed(pose.d * height / view_side)};
}

}  // namespace

HWY_EXPORT(WarpKernel);
HWY_EXPORT(RelightKernel);

void Warp(const Source& source, const Sampling& sampling, const Box& box, Picture& grey) {
  HWY_DYNAMIC_DISPATCH(WarpKernel)(source, sampling, box, grey);
}

void Relight(uint8_t* levels, const int8_t* noise, int count, int gain, int grain, int offset) {
  HWY_DYNAMIC_DISPATCH(RelightKernel)(levels, noise, count, gain, grain, offset);
}

void View::Draw(const Optics& optics, const Source& source, const Pose& pose, bool in_colour) {
  grey.Reshape(optics.side, optics.side);
  DrawOver(optics, source, pose, in_colour, {.right = optics.side, .bottom = optics.side});
}

void View::DrawOver(const Optics& optics, const Source& source, const Pose& pose, bool in_colour,
                    const Box& box) {
  Warp(source, SamplingOf(pose, optics.side, source.width, source.height), box, grey);
  if (!optics.colour) return;
  in_colour = in_colour && !source.chroma.empty();
  const Sampling s = SamplingOf(pose, kChromaSide, source.chroma_width, source.chroma_height);
  const auto nearest = [](int32_t place, int count) {
    return std::clamp((place + 32768) >> 16, 0, count - 1);
  };
  const int shrink = optics.side / kChromaSide;
  for (int v = box.top / shrink; v < box.bottom / shrink; ++v) {
    for (int u = box.left / shrink; u < box.right / shrink; ++u) {
      const int x = nearest(s.x + u * s.x_across + v * s.x_down, source.chroma_width);
      const int y = nearest(s.y + u * s.y_across + v * s.y_down, source.chroma_height);
      chroma[v * kChromaSide + u] =
          in_colour ? source.chroma[y * source.chroma_width + x] : Chroma();
    }
  }
}

}  // namespace bocage::anchored
#endif
