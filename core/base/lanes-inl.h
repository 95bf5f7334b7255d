// Helpers for kernel files. Highway includes this once for each target.
#if defined(BOCAGE_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOCAGE_LANES_INL_H_
#undef BOCAGE_LANES_INL_H_
#else
#define BOCAGE_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace bocage::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename D>
HWY_INLINE int Step(D d) {
  return static_cast<int>(hn::Lanes(d));
}

// A bit for each lane, of which there are at most 64.
template <typename D>
HWY_INLINE uint64_t BitsOf(D d, hn::Mask<D> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

template <typename D>
HWY_INLINE hn::Mask<D> MaskOf(D d, uint64_t bits) {
  return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
}

}  // namespace bocage::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
