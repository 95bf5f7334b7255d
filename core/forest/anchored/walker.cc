#include "core/forest/anchored/walker.h"

#include <algorithm>
#include <array>

#include "core/forest/anchored/dictionary.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/forest/anchored/walker.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bocage::anchored::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ln = lanes::HWY_NAMESPACE;

void SplitAnchors(const Tree& tree, const AnchorSet* answers, AnchorSet* slots) {
  const hn::CappedTag<uint64_t, kCells / 64> d;
  slots[tree.empty() ? 0 : kFirstSplitSlot].fill(~uint64_t{0});
  const AnchorSet* arrived = slots + kFirstSplitSlot;
  for (const Split split : tree) {
    for (int word = 0; word < kCells / 64; word += ln::Step(d)) {
      const auto here = hn::Load(d, &(*arrived)[word]);
      const auto yes = hn::Load(d, &answers[split.query][word]);
      hn::Store(hn::AndNot(yes, here), d, &slots[split.no][word]);
      hn::Store(hn::And(yes, here), d, &slots[split.yes][word]);
    }
    ++arrived;
  }
}

// Writes one hit past those that it counts.
size_t WalkTrees(const Grove& grove, const AnchorSet* answers, AnchorSet* slots, Hit* hits) {
  size_t count = 0;
  uint32_t leaf = 0;
  for (const Tree& tree : grove.trees) {
    SplitAnchors(tree, answers, slots);
    for (const AnchorSet& set : std::span(slots, tree.size() + 1)) {
      const int anchors = set.Count();
      hits[count] = Hit(leaf++, anchors);
      count += size_t{anchors > 0};
    }
  }
  return count;
}

// Square roots in sixteenths, so that scores are exact sums.
constexpr std::array<int16_t, kCells + 1> kRoots = [] {
  std::array<int16_t, kCells + 1> roots{};
  for (int n = 1; n <= kCells; ++n) {
    roots[n] = roots[n - 1];
    while ((2 * roots[n] + 1) * (2 * roots[n] + 1) <= 4 * 256 * n) ++roots[n];
  }
  return roots;
}();

void AddScoresKernel(const Grove& grove, std::span<const Hit> hits, float share,
                     std::span<float> scores) {
  const hn::CappedTag<int32_t, Grove::kWeightSlack / 2> d;
  const hn::Rebind<int8_t, decltype(d)> bytes;
  const size_t lanes = hn::Lanes(d);
  const float unit = grove.weight_unit / 16 * share;
  for (size_t first = 0; first < scores.size(); first += 2 * lanes) {
    auto low = hn::Zero(d);
    auto high = hn::Zero(d);
    for (const Hit hit : hits) {
      const int8_t* weights = &grove.weights[hit.leaf() * scores.size() + first];
      const auto root = hn::Set(d, kRoots[hit.anchors()]);
      low = hn::Add(low, hn::Mul(root, hn::PromoteTo(d, hn::LoadU(bytes, weights))));
      high = hn::Add(high, hn::Mul(root, hn::PromoteTo(d, hn::LoadU(bytes, weights + lanes))));
    }
    alignas(64) int32_t sums[Grove::kWeightSlack];
    hn::Store(low, d, sums);
    hn::Store(high, d, sums + lanes);
    for (size_t i = 0; i < std::min(2 * lanes, scores.size() - first); ++i) {
      scores[first + i] += static_cast<float>(sums[i]) * unit;
    }
  }
}

}  // namespace
}  // namespace bocage::anchored::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage::anchored {

HWY_EXPORT(SplitAnchors);
HWY_EXPORT(WalkTrees);
HWY_EXPORT(AddScoresKernel);

Walker::Walker()
    : answers_(kDictionarySize),
      slots_(kFirstSplitSlot + kMostLeaves),
      hits_(kMostTrees * kCells + 1) {}

std::span<const Hit> Walker::Walk(const Grove& grove, const PooledView& view) {
  Answer(grove.dictionary, view, answers_.data());
  return {hits_.data(),
          HWY_DYNAMIC_DISPATCH(WalkTrees)(grove, answers_.data(), slots_.data(), hits_.data())};
}

std::span<const AnchorSet> Walker::LeavesOf(const Tree& tree) {
  HWY_DYNAMIC_DISPATCH(SplitAnchors)(tree, answers_.data(), slots_.data());
  return {slots_.data(), tree.size() + 1};
}

void AddScores(const Grove& grove, std::span<const Hit> hits, float share,
               std::span<float> scores) {
  HWY_DYNAMIC_DISPATCH(AddScoresKernel)(grove, hits, share, scores);
}

}  // namespace bocage::anchored
#endif
