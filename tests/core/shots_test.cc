#include "core/learning/shots.h"

#include <algorithm>
#include <bit>

#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

size_t NearestCode(uint64_t code, const std::vector<uint64_t>& others) {
  const auto distance = [&](uint64_t other) { return std::popcount(code ^ other); };
  return std::ranges::min_element(others, {}, distance) - others.begin();
}

TEST(Shots, CodesMatchTheirMutualNearestAsAPlainSearchFinds) {
  constexpr int kMaxDistance = 4;
  Random random = Seeded(1);
  // With so few bits, there are near pairs, far ones and ties.
  const auto draw = [&] {
    constexpr uint64_t kBits = 0xE070'3818'0C07'0383;
    std::vector<uint64_t> codes(random.Between(1, 70));
    for (uint64_t& code : codes) code = random.Next() & kBits;
    return codes;
  };
  size_t matches = 0;
  for (int trial = 0; trial < 50; ++trial) {
    const std::vector<uint64_t> a = draw();
    const std::vector<uint64_t> b = draw();
    std::vector<CodeMatch> expected;
    for (size_t i = 0; i < a.size(); ++i) {
      const size_t j = NearestCode(a[i], b);
      const int distance = std::popcount(a[i] ^ b[j]);
      if (distance <= kMaxDistance && NearestCode(b[j], a) == i)
        expected.push_back({i, j, distance});
    }
    matches += expected.size();
    OnEveryTarget([&] { EXPECT_EQ(MatchCodes(a, b, kMaxDistance), expected); });
  }
  EXPECT_GT(matches, 50);
}

}  // namespace
}  // namespace bocage::test
