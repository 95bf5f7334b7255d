#include <atomic>
#include <future>
#include <thread>

#include "tests/support/checks.h"
#include "worker/material_cache.h"
#include "worker/shared_work.h"

namespace bocage::test {
namespace {

cluster::v1::Material Material(int round) {
  cluster::v1::Material material;
  material.set_round(round);
  return material;
}

TEST(SharedWork, DoesEachItemOnceBeforeAnyThreadGoesOn) {
  worker::SharedWork work(103, 10);
  std::vector<std::atomic<int>> times(103);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      Ok(work.Join([&](int first, int count) {
        for (int i = first; i < first + count; ++i) ++times[i];
        return OkStatus();
      }));
      for (const std::atomic<int>& done : times) EXPECT_EQ(done, 1);
    });
  }
}

TEST(SharedWork, LeavesAFailedChunkToTheNextThread) {
  worker::SharedWork work(5, 10);
  EXPECT_FALSE(work.Join([](int, int) { return absl::UnavailableError(""); }).ok());
  int done = 0;
  Ok(work.Join([&](int, int count) {
    done += count;
    return OkStatus();
  }));
  EXPECT_EQ(done, 5);
}

TEST(MaterialCache, KeepsWhatWasDerivedUntilItIsTrimmed) {
  worker::MaterialCache cache;
  *cache.Get<int>(Material(2), 0) = 7;
  EXPECT_EQ(*cache.Get<int>(Material(2), 0), 7);
  cache.Trim();
  EXPECT_EQ(*cache.Get<int>(Material(2), 0), 0);
}

TEST(MaterialCache, MakesAThirdMaterialWaitForRoom) {
  worker::MaterialCache cache;
  auto first = cache.Get<int>(Material(1), 1);
  const auto second = cache.Get<int>(Material(2), 2);
  auto third = std::async(std::launch::async, [&] { return *cache.Get<int>(Material(3), 3); });
  EXPECT_EQ(third.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  first.reset();
  EXPECT_EQ(third.get(), 3);
}

}  // namespace
}  // namespace bocage::test
