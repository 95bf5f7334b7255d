#include "core/base/picture.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/base/luma.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bocage::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Converts whole vectors of pixels from `done` on, and returns how far it came.
template <typename Shorts>
HWY_INLINE size_t Convert(Shorts d, const uint8_t* rgb, size_t done, size_t count, uint8_t* grey) {
  const hn::Rebind<uint8_t, Shorts> bytes;
  for (; done + hn::Lanes(d) <= count; done += hn::Lanes(d)) {
    hn::Vec<decltype(bytes)> red;
    hn::Vec<decltype(bytes)> green;
    hn::Vec<decltype(bytes)> blue;
    hn::LoadInterleaved3(bytes, rgb + 3 * done, red, green, blue);
    auto sum = hn::Add(hn::Mul(hn::PromoteTo(d, red), hn::Set(d, 77)), hn::Set(d, 128));
    sum = hn::Add(sum, hn::Mul(hn::PromoteTo(d, green), hn::Set(d, 150)));
    sum = hn::Add(sum, hn::Mul(hn::PromoteTo(d, blue), hn::Set(d, 29)));
    const auto level = hn::BitCast(hn::RebindToSigned<Shorts>(), hn::ShiftRight<8>(sum));
    hn::StoreU(hn::DemoteTo(bytes, level), bytes, grey + done);
  }
  return done;
}

void LumaKernel(const uint8_t* rgb, size_t count, uint8_t* grey) {
  const size_t done = Convert(hn::ScalableTag<uint16_t>(), rgb, 0, count, grey);
  Convert(hn::CappedTag<uint16_t, 1>(), rgb, done, count, grey);
}

}  // namespace
}  // namespace bocage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage {

HWY_EXPORT(LumaKernel);

void ToGrey(const Picture& picture, Picture& grey) {
  if (picture.channels == 1) {
    grey = picture;
    return;
  }
  grey.Reshape(picture.width, picture.height);
  HWY_DYNAMIC_DISPATCH(LumaKernel)(picture.Row(0), grey.pixels.size(), grey.Row(0));
}

Picture ToGrey(const Picture& picture) {
  Picture grey;
  ToGrey(picture, grey);
  return grey;
}

}  // namespace bocage
#endif
