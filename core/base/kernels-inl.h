// Compiles a file once for each vector target. The file defines HWY_TARGET_INCLUDE as its own path,
// includes this last, and keeps all but its kernels under `#if HWY_ONCE`.
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstdint>

// Between these two, `hn` names the target's operations, and `ln` the helpers below.
// The pragma comes last, as later versions of GCC drop the rest of its macro.
#define BOCAGE_BEGIN_KERNELS(outer)    \
  namespace outer::HWY_NAMESPACE {     \
  namespace {                          \
  namespace hn = hwy::HWY_NAMESPACE;   \
  namespace ln = lanes::HWY_NAMESPACE; \
  HWY_BEFORE_NAMESPACE();
#define BOCAGE_END_KERNELS \
  }                        \
  }                        \
  HWY_AFTER_NAMESPACE();

// The version of a kernel that suits this processor.
#define BOCAGE_DISPATCH(kernel)          \
  [] {                                   \
    HWY_EXPORT(kernel);                  \
    return HWY_DYNAMIC_DISPATCH(kernel); \
  }()

#if defined(BOCAGE_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOCAGE_KERNELS_INL_H_
#undef BOCAGE_KERNELS_INL_H_
#else
#define BOCAGE_KERNELS_INL_H_
#endif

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
