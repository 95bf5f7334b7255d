#include "worker/picture_cache.h"

#include <gtest/gtest.h>

namespace bocage::worker {
namespace {

TEST(PictureCache, KeepsARunsFirstPicturesUntilAnotherRunNeedsTheRoom) {
  PictureCache cache(10);
  for (const char* digest : {"a", "b", "c"}) cache.Offer("first", digest, "1234");
  EXPECT_EQ(cache.Find("a"), "1234");
  EXPECT_EQ(cache.Find("c"), std::nullopt);
  cache.Offer("second", "d", "5678");
  EXPECT_EQ(cache.Find("a"), std::nullopt);
  EXPECT_EQ(cache.Find("d"), "5678");
}

}  // namespace
}  // namespace bocage::worker
