// A registered feature is given to every image, so this one has a program of its own.
#include <filesystem>

#include "engine/check.h"
#include "engine/indexing/reindex.h"
#include "store/backup.h"
#include "tests/features/mean_tone/index.h"
#include "tests/fixtures/engine.h"

namespace bocage::test {
namespace {

const bool kRegistered =
    RegisterExtractor(Extractor::For<MeanToneIndex>("mean-tone", 3, /*preload=*/false));

class ToyFeature : public WithEngine {
 protected:
  static std::string Tone(int level) { return fmt::format("P2 1 1 255 {}\n", level); }

  size_t CountDamage() const {
    size_t damage = 0;
    Ok(engine::CheckDatabase(engine_->database(), [&](const engine::CheckProgress& progress) {
      damage += progress.damage.size();
      return OkStatus();
    }));
    return damage;
  }
};

TEST_F(ToyFeature, IsStoredSearchedCheckedAndDeleted) {
  for (const int level : {10, 100, 200}) Add(fmt::format("a/{}", level), Tone(level));
  EXPECT_THAT(Found(Tone(120), {.feature = "mean-tone"}), ElementsAre("a/100", "a/200", "a/10"));
  Delete("a/100");
  Add("a/10", Tone(130));
  EXPECT_THAT(Found(Tone(120), {.feature = "mean-tone"}), ElementsAre("a/10", "a/200"));
  Reopen();
  EXPECT_THAT(Found(Tone(190), {.feature = "mean-tone", .k = 1}), ElementsAre("a/200"));
  EXPECT_EQ(CountDamage(), 0);
}

TEST_F(ToyFeature, ReachesADatabaseThatWasStoredWithoutIt) {
  collection_.reset();
  engine_.reset();
  const auto kept = std::filesystem::read_symlink("/proc/self/exe").replace_filename("formats");
  Ok(store::Restore(kept / "1/backup", scratch_ / "db", /*overwrite=*/true));
  Reopen();
  collection_ = engine_->collections().Open("default");
  EXPECT_FALSE(Ok(engine::HasCurrentFeatures(*collection_)));
  EXPECT_EQ(CountDamage(), 0);

  engine_->ResumeIndexing(engine::NeverCancelled);
  EXPECT_TRUE(Ok(engine::HasCurrentFeatures(*collection_)));
  EXPECT_EQ(Ok(collection_->images().GetFeature("mean-tone", "large")).version, 3);
  EXPECT_EQ(Found(Tone(0), {.feature = "mean-tone"}).size(), 7);
  EXPECT_EQ(CountDamage(), 0);
}

}  // namespace
}  // namespace bocage::test
