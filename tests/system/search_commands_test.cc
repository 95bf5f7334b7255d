#include <csignal>
#include <filesystem>
#include <thread>

#include "cli/files.h"
#include "store/collection_store.h"
#include "store/image_store.h"
#include "tests/fixtures/process.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

class SearchCommands : public testing::Test {
 protected:
  std::vector<json> Run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--db", scratch_ / "db"});
    return BocageJson(std::move(arguments));
  }

  Scratch scratch_;
  const std::string ring_ = scratch_.Write("in/ring/<b>.png", ShapePng("ring", 0));
  const std::string cross_ = scratch_.Write("in/cross/a.png", ShapePng("cross", 0));
};

TEST_F(SearchCommands, LabelsAndMetadataFilterAndCanBeChanged) {
  Run({"add", "--meta", "line=a=b", scratch_ / "in"});
  Run({"images", "update", fs::relative(ring_), "--label", "hoop", "--meta", "line=2"});
  const json matches = Run({"search", "--where", "line=2", cross_}).at(0)["matches"];
  ASSERT_EQ(matches.size(), 1);
  EXPECT_EQ(matches[0]["label"], "hoop");
  EXPECT_EQ(Run({"images", "list", "--label", "cross"}).at(0)["metadata"], json({{"line", "a=b"}}));
  EXPECT_EQ(Run({"search", "--id", ring_, "--region", "0,0,64,32"}).at(0)["matches"][0]["id"],
            cross_);

  Run({"images", "delete", cross_});
  EXPECT_EQ(Run({"images", "list"}).size(), 1);
  EXPECT_TRUE(fs::exists(cross_));
}

TEST_F(SearchCommands, AddingAFolderAgainKeepsACorrectedLabel) {
  Run({"add", scratch_ / "in"});
  Run({"images", "update", ring_, "--label", "hoop"});
  for (const json& line : Run({"add", scratch_ / "in"})) EXPECT_EQ(line["status"], "unchanged");
  EXPECT_EQ(Run({"images", "show", ring_}).at(0)["label"], "hoop");
}

TEST_F(SearchCommands, AnEditThatKeepsSizeAndTimeIsStillSeen) {
  const std::string file = scratch_.Write("tiny.pgm", "P5 1 1 255 a");
  const auto settle = [&] {
    while (cli::FileStamp(file).empty())
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
  };
  settle();
  EXPECT_EQ(Run({"add", file}).at(0)["status"], "added");
  EXPECT_EQ(Run({"add", file}).at(0)["status"], "unchanged");
  const fs::file_time_type time = fs::last_write_time(file);
  fs::last_write_time(scratch_.Write("tiny.pgm", "P5 1 1 255 b"), time);
  settle();
  EXPECT_EQ(Run({"add", file}).at(0)["status"], "replaced");
}

TEST_F(SearchCommands, DuplicatesGroupsTheCollectionOrChecksAFolder) {
  const std::string twin = scratch_.Write("in/ring/twin.png", ShapePng("ring", 0));
  Run({"add", scratch_ / "in"});
  const std::vector<json> within = Run({"duplicates", "--report", scratch_ / "page.html"});
  ASSERT_EQ(within.size(), 1);
  EXPECT_EQ(within[0]["images"], json({ring_, twin}));
  EXPECT_EQ(within[0]["identical"], json({{twin, ring_}}));
  EXPECT_EQ(within[0]["missing"], json::array());
  const std::string page = Ok(cli::ReadFile(scratch_ / "page.html"));
  EXPECT_THAT(page, HasSubstr("&lt;b&gt;.png"));
  EXPECT_THAT(page, HasSubstr("base64,/9j/"));

  const std::string incoming = scratch_.Write("new/again.png", ShapePng("cross", 0));
  scratch_.Write("new/fresh.png", ShapePng("wedge", 0));
  const std::vector<json> groups = Run({"duplicates", scratch_ / "new"});
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0]["images"], json({cross_, incoming}));
  EXPECT_EQ(groups[0]["checked"], incoming);
}

TEST_F(SearchCommands, AMovedFileIsNoDuplicateAndCanBePruned) {
  Run({"add", scratch_ / "in"});
  fs::rename(ring_, scratch_ / "in/cross/moved.png");
  EXPECT_THAT(Bocage({"add", scratch_ / "in", "--db", scratch_ / "db"}).err,
              HasSubstr(ring_ + "; --prune"));
  EXPECT_TRUE(Run({"duplicates"}).empty());
  EXPECT_TRUE(Run({"duplicates", scratch_ / "in"}).empty());
  Run({"add", scratch_ / "in/cross", "--prune"});
  EXPECT_EQ(Run({"images", "list"}).size(), 3);
  Run({"add", scratch_ / "in", "--prune"});
  EXPECT_EQ(Run({"images", "list"}).size(), 2);
}

TEST_F(SearchCommands, AFileThatWasOverwrittenIsNoDuplicateAndNotIdentical) {
  const std::string twin = scratch_.Write("in/ring/twin.png", ShapePng("ring", 0));
  Run({"add", scratch_ / "in"});
  scratch_.Write("in/ring/twin.png", ShapePng("wedge", 0));
  EXPECT_TRUE(Run({"duplicates"}).empty());
  EXPECT_TRUE(Run({"duplicates", ring_}).empty());
  EXPECT_THAT(Bocage({"duplicates", "--db", scratch_ / "db"}).err,
              HasSubstr(twin + ", which has changed"));
  EXPECT_EQ(Run({"search", "--id", ring_}).at(0)["matches"][0]["kind"], "copy");
}

TEST_F(SearchCommands, FramesThatDifferOnlyBeyondWhatIsSeenAreNotIdentical) {
  scratch_.Write("deep/a.pgm", "P2 2 1 65535\n10000 50000\n");
  scratch_.Write("deep/b.pgm", "P2 2 1 65535\n10001 50000\n");
  scratch_.Write("deep/c.pgm", "P5 1 1 255 aP5 1 1 255 b");
  scratch_.Write("deep/d.pgm", "P5 1 1 255 aP5 1 1 255 c");
  Run({"add", scratch_ / "deep"});
  for (const json& line : Run({"search", scratch_ / "deep", "--copies"})) {
    EXPECT_EQ(line["matches"][0]["id"], line["image"]);
    EXPECT_EQ(line["matches"][0]["kind"], "identical");
    EXPECT_EQ(line["matches"][1]["kind"], "copy");
  }
  EXPECT_THAT(Run({"duplicates"}), testing::IsEmpty());
}

TEST_F(SearchCommands, ReindexAndAStartingServerMendFeatures) {
  Run({"add", scratch_ / "in"});
  // As a release with another version of the feature would leave them.
  const auto outdate = [&] {
    const auto database = Ok(store::Database::Open(scratch_ / "db", store::Access::kWrite));
    store::Batch batch;
    store::ImageStore(*database, "default").PutFeature("similar", ring_, {0, "older"}, batch);
    store::PutCollection("default", {}, batch);
    Ok(database->Write(std::move(batch)));
  };
  outdate();
  EXPECT_EQ(Run({"reindex"}).back()["reindexed"], 1);
  EXPECT_EQ(Run({"reindex"}).back()["reindexed"], 0);

  outdate();
  Server server(scratch_ / "db", 0);
  server.AwaitLog("reindexed a collection.*images=(1)");
  server.Stop(SIGTERM);
  EXPECT_EQ(Run({"reindex"}).back()["reindexed"], 0);
}

TEST_F(SearchCommands, AFileIsNoDuplicateOfItselfByAnyPath) {
  fs::create_directory_symlink("in", scratch_ / "link");
  Run({"add", scratch_ / "in"});
  EXPECT_TRUE(Run({"duplicates", scratch_ / "in", scratch_ / "link"}).empty());
  Run({"add", scratch_ / "link"});
  EXPECT_TRUE(Run({"duplicates"}).empty());
}

}  // namespace
}  // namespace bocage::test
