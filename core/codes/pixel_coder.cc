#include "core/codes/pixel_coder.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/codes/pixel_coder.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bocage::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr int kMostLanes = 64;
using Bytes = hn::CappedTag<uint8_t, kMostLanes>;

// For each comparison, the greys that answer "yes" around each lane's centre.
struct Ranges {
  alignas(kMostLanes) uint8_t low[CodeTree::kComparisons][kMostLanes];
  alignas(kMostLanes) uint8_t high[CodeTree::kComparisons][kMostLanes];
};

struct Probe {
  int offset;
  int comparison;
};

// Lanes take different paths, so every question is asked and the answers select among subtrees.
template <int kNode>
HWY_INLINE hn::Vec<Bytes> Descend(const Probe* probes, const Ranges& ranges,
                                  const uint8_t* centre) {
  const Bytes d;
  if constexpr (kNode >= CodeTree::kCodes - 1) {
    return hn::Set(d, kNode - (CodeTree::kCodes - 1));
  } else {
    const auto [offset, comparison] = probes[kNode];
    const auto grey = hn::LoadU(d, centre + offset);
    const auto allowed =
        hn::Clamp(grey, hn::Load(d, ranges.low[comparison]), hn::Load(d, ranges.high[comparison]));
    return hn::IfThenElse(hn::Eq(grey, allowed), Descend<2 * kNode + 2>(probes, ranges, centre),
                          Descend<2 * kNode + 1>(probes, ranges, centre));
  }
}

// Reads up to a vector past each row of `origin`, and writes as much past the last of `codes`.
void CodeRows(const CodeTree& tree, const uint8_t* origin, int stride, Picture& codes) {
  using enum CodeTree::Comparison;
  const Bytes d;
  std::array<Probe, CodeTree::kCodes - 1> probes;
  for (size_t i = 0; i < probes.size(); ++i) {
    const CodeTree::Question question = tree.questions[i];
    probes[i] = {question.dy() * stride + question.dx(), static_cast<int>(question.comparison)};
  }
  Ranges ranges;
  hn::Store(hn::Zero(d), d, ranges.low[static_cast<int>(kNoLighter)]);
  hn::Store(hn::Set(d, 255), d, ranges.high[static_cast<int>(kNoDarker)]);
  const auto tolerance = hn::Set(d, tree.tolerance);
  for (int y = 0; y < codes.height; ++y, origin += stride) {
    for (int x = 0; x < codes.width; x += static_cast<int>(hn::Lanes(d))) {
      const auto centre = hn::LoadU(d, origin + x);
      const auto low = hn::SaturatedSub(centre, tolerance);
      const auto high = hn::SaturatedAdd(centre, tolerance);
      hn::Store(low, d, ranges.low[static_cast<int>(kNoDarker)]);
      hn::Store(low, d, ranges.low[static_cast<int>(kSame)]);
      hn::Store(high, d, ranges.high[static_cast<int>(kNoLighter)]);
      hn::Store(high, d, ranges.high[static_cast<int>(kSame)]);
      hn::StoreU(Descend<0>(probes.data(), ranges, origin + x), d, codes.Row(y) + x);
    }
  }
}

}  // namespace
}  // namespace bocage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage {

HWY_EXPORT(CodeRows);

const Picture& PixelCoder::Apply(const CodeTree& tree, const Picture& grey) {
  constexpr int kRadius = CodeTree::kRadius;
  constexpr int kSlack = 64;
  const int stride = grey.width + 2 * kRadius;
  padded_.resize(stride * (grey.height + 2 * kRadius) + kSlack);
  for (int y = -kRadius; y < grey.height + kRadius; ++y) {
    const uint8_t* from = grey.Row(std::clamp(y, 0, grey.height - 1));
    uint8_t* to = &padded_[(y + kRadius) * stride];
    to = std::fill_n(to, kRadius, from[0]);
    to = std::copy_n(from, grey.width, to);
    std::fill_n(to, kRadius, from[grey.width - 1]);
  }
  codes_.width = grey.width;
  codes_.height = grey.height;
  codes_.pixels.resize(grey.pixels.size() + kSlack);
  HWY_DYNAMIC_DISPATCH(CodeRows)(tree, &padded_[kRadius * stride + kRadius], stride, codes_);
  codes_.pixels.resize(grey.pixels.size());
  return codes_;
}

}  // namespace bocage
#endif
