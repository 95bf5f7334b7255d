#include "core/features/keypoints/probes.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace bocage::keypoints {
namespace {

constexpr int kMaxFlippedBits = 10;
// A key is not worth a try if it is 20 times less likely than the point's own.
constexpr int kMaxCost = 48;

// Sets of bits to flip, each numbered by its rank in sureness, in the order of their usual odds.
const std::vector<uint16_t>& FlipOrder() {
  static const std::vector<uint16_t> kOrder = [] {
    std::vector<uint16_t> order(1 << kMaxFlippedBits);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [](unsigned set) {
      int cost = 0;
      for (; set != 0; set &= set - 1) cost += std::countr_zero(set) + 1;
      return cost;
    });
    return order;
  }();
  return kOrder;
}

}  // namespace

void ListKeys(const QueryPoint& point, int key_bits, size_t count, std::vector<BinaryCode>& keys) {
  keys.assign(1, point.code.code);
  if (count == 1) return;
  // A bit's rank is the number of those before it; counting has no branch to mispredict.
  std::array<uint16_t, kMaxKeyBits> tagged;
  for (int bit = 0; bit < kMaxKeyBits; ++bit) {
    tagged[bit] = bit < key_bits ? point.sureness[bit] * kMaxKeyBits + bit : INT16_MAX;
  }
  std::array<uint8_t, kMaxKeyBits> by_rank{};
  for (int bit = 0; bit < key_bits; ++bit) {
    uint16_t rank = 0;
    for (const uint16_t other : tagged) rank += uint16_t{other < tagged[bit]};
    by_rank[rank] = bit;
  }
  for (unsigned set : std::span(FlipOrder()).subspan(1, count - 1)) {
    BinaryCode key = point.code.code;
    int cost = 0;
    for (; set != 0; set &= set - 1) {
      const int bit = by_rank[std::countr_zero(set)];
      key ^= BinaryCode{1} << (kCodeBits - 1 - bit);
      cost += point.sureness[bit];
    }
    if (cost < kMaxCost) keys.push_back(key);
  }
}

}  // namespace bocage::keypoints
