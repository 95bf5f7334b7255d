#include "engine/tasks/fair_share.h"

#include <gtest/gtest.h>

#include <array>
#include <map>

namespace bocage::engine {
namespace {

using namespace std::chrono_literals;

// The first kind's share of ten minutes, if its tasks take 30 times as long. The second has tasks
// only from `start` on, and the share is counted from then.
double ShareOfLongTasks(int threads, std::chrono::seconds start) {
  constexpr std::array<std::chrono::milliseconds, 2> kTimes = {3000ms, 100ms};
  const FairShare::Time from = FairShare::Time() + start;
  FairShare share;
  std::multimap<FairShare::Time, int> ends;  // With what each adds to the lead.
  for (int i = 0; i < threads; ++i) ends.emplace(FairShare::Time() + i * 1ms, 0);
  std::array<double, 2> spent{};
  for (int lead = 0; ends.begin()->first < from + 10min; ends.erase(ends.begin())) {
    const auto [now, ended] = *ends.begin();
    lead -= ended;
    const bool is_turn_of_first = share.IsTurnOfFirst(lead, now);
    const int kind = is_turn_of_first || now < from ? 0 : 1;
    lead += 1 - 2 * kind;
    share.Record(lead, is_turn_of_first == (kind == 0), now);
    ends.emplace(now + kTimes[kind], 1 - 2 * kind);
    if (now >= from) spent[kind] += static_cast<double>(kTimes[kind].count());
  }
  return spent[0] / (spent[0] + spent[1]);
}

TEST(FairShare, HalvesTheTimeOfAnyNumberOfThreads) {
  for (const int threads : {1, 2, 3, 100}) EXPECT_NEAR(ShareOfLongTasks(threads, 0s), 0.5, 0.02);
}

TEST(FairShare, OwesNothingForTheTimeWhenOneKindHadNoTasks) {
  for (const int threads : {1, 100}) EXPECT_NEAR(ShareOfLongTasks(threads, 1h), 0.5, 0.02);
}

}  // namespace
}  // namespace bocage::engine
