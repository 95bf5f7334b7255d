#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "cli/files.h"
#include "store/database.h"
#include "tests/fixtures/process.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

class StorageCommands : public testing::Test {
 protected:
  StorageCommands() { BocageJson({"add", folder_, "--db", database_}); }

  Outcome Run(Words words) const {
    words.insert(words.end(), {"--db", database_});
    return Bocage(std::move(words));
  }

  void Train() const { ASSERT_EQ(Run({"train", "--trees", "16"}).status, 0); }

  static testing::AssertionResult Refused(const Outcome& outcome, const std::string& words) {
    if (outcome.status == 1 && outcome.err.find(words) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << outcome.status << ": " << outcome.err;
  }

  // Gives the command a terminal, or else nothing, as its standard input.
  Outcome RunTyping(const Words& words, const std::string& typed) const {
    const int keyboard = posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT_EQ(unlockpt(keyboard), 0);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the test has one thread.
    const int input = open(typed.empty() ? "/dev/null" : ptsname(keyboard), O_RDONLY | O_NOCTTY);
    EXPECT_EQ(write(keyboard, typed.data(), typed.size()), std::ssize(typed));
    const int own = dup(STDIN_FILENO);
    dup2(input, STDIN_FILENO);
    Outcome outcome = Run(words);
    dup2(own, STDIN_FILENO);
    for (const int descriptor : {keyboard, input, own}) close(descriptor);
    return outcome;
  }

  Scratch scratch_;
  const std::string folder_ = scratch_.WriteShapes("shapes", 2, 1);
  const std::string database_ = scratch_ / "db";
  const std::string backup_ = scratch_ / "monday.backup";
};

TEST_F(StorageCommands, ARestoredServerGivesTheSameAnswers) {
  Train();
  const auto answers = [&](const Server& server) {
    std::vector<std::vector<nlohmann::json>> all;
    for (Words words : std::vector<Words>{{"classify", folder_},
                                          {"search", folder_},
                                          {"search", folder_, "--copies"},
                                          {"images", "list"},
                                          {"models", "list"},
                                          {"runs", "list"},
                                          {"check"}}) {
      words.insert(words.end(), {"--server", server.address});
      all.push_back(BocageJson(words));
    }
    return all;
  };
  Server server(database_, 0);
  const auto expected = answers(server);
  BocageJson({"backup", backup_, "--server", server.address});
  BocageJson({"collections", "delete", "default", "--yes", "--server", server.address});
  EXPECT_TRUE(Refused(Run({"restore", backup_, "--overwrite"}), "locked"));
  server.Stop(SIGKILL);

  EXPECT_TRUE(Refused(Run({"restore", backup_}), "add --overwrite"));
  EXPECT_EQ(Run({"restore", backup_, "--overwrite"}).status, 0);
  EXPECT_EQ(answers(Server(database_, 0)), expected);
}

TEST_F(StorageCommands, ABackupReplacesNoFileUnasked) {
  scratch_.Write("monday.backup", "mine");
  EXPECT_TRUE(Refused(Run({"backup", backup_}), "add --overwrite"));
  EXPECT_EQ(Ok(cli::ReadFile(backup_)), "mine");
  EXPECT_EQ(Run({"backup", backup_, "--overwrite"}).status, 0);
  EXPECT_THAT(Ok(cli::ReadFile(backup_)), testing::StartsWith("BOCAGE BACKUP"));
}

TEST_F(StorageCommands, KeepDeletesOnlyOlderDatedBackupsAndOnlyAfterANewOne) {
  const std::string oldest = scratch_.Write("all/bocage-2001-01-01T000000.000Z.backup", "");
  const Words kept = {scratch_.Write("all/bocage-2002-01-01T000000.000Z.backup", ""),
                      scratch_.Write("all/bocage-2000-01-01T000000.000Z.backup.gpg", ""),
                      scratch_.Write("all/bocage-1999.backup", "")};
  EXPECT_EQ(Bocage({"backup", scratch_ / "all/", "--keep", "1", "--db", scratch_ / "no"}).status,
            1);
  const auto made = BocageJson({"backup", scratch_ / "all/", "--keep", "2", "--db", database_});
  EXPECT_EQ(made.at(0)["deleted"], nlohmann::json::array({oldest}));
  Words expected = kept;
  expected.push_back(made.at(0)["file"]);
  EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(scratch_ / "all"), {}),
              testing::UnorderedElementsAreArray(expected));
}

TEST_F(StorageCommands, CheckNamesTheDamageAndWhatToDo) {
  EXPECT_THAT(Run({"check"}).out, HasSubstr("sound: 8 images"));
  for (const fs::path& file : fs::directory_iterator(database_)) {
    if (file.extension() != ".blob") continue;
    std::string bytes = Ok(cli::ReadFile(file));
    bytes[bytes.size() / 2] ^= 1;
    Ok(cli::WriteFile(file, bytes));
  }
  const Outcome outcome = Run({"check"});
  EXPECT_TRUE(Refused(outcome, "bocage restore"));
  EXPECT_THAT(outcome.out, HasSubstr(".blob"));
  EXPECT_THAT(outcome.out, HasSubstr("collection default, image " + folder_));
  EXPECT_TRUE(Refused(Run({"backup", backup_}), "damaged"));
  EXPECT_FALSE(fs::exists(backup_));

  fs::remove(database_ + "/CURRENT");
  EXPECT_THAT(Run({"check"}).out, HasSubstr("cannot be opened"));
  EXPECT_TRUE(Refused(Run({"add", folder_}), "damaged"));
}

TEST_F(StorageCommands, DeletingACollectionAsksFirst) {
  Run({"add", folder_ + "/ring", "--collection", "rings"});
  EXPECT_EQ(Run({"collections", "show", "rings", "--json"}).Json().at(0)["images"], 2);
  const Words erase = {"collections", "delete", "rings"};
  EXPECT_TRUE(Refused(RunTyping(erase, ""), "add --yes"));
  EXPECT_TRUE(Refused(RunTyping(erase, "\n"), "with 2 images and 0 models"));
  EXPECT_EQ(Run({"collections", "list", "--json"}).Json().size(), 2);
  EXPECT_EQ(RunTyping(erase, "y\n").status, 0);
  EXPECT_EQ(Run({"collections", "list", "--json"}).Json().size(), 1);
  EXPECT_TRUE(Refused(RunTyping(erase, "y\n"), "no collection 'rings'"));
}

TEST_F(StorageCommands, CommandsThatReadShareADatabaseAndCreateNone) {
  Train();
  const auto other_reader = Ok(store::Database::Open(database_, store::Access::kRead));
  const std::string image = folder_ + "/ring/0.png";
  for (Words words : std::vector<Words>{{"classify", image},
                                        {"evaluate", folder_},
                                        {"search", image},
                                        {"search", image, "--by-model"},
                                        {"duplicates"},
                                        {"images", "list"},
                                        {"models", "list"},
                                        {"runs", "list"},
                                        {"collections", "list"},
                                        {"backup", backup_},
                                        {"check"}}) {
    SCOPED_TRACE(words[0]);
    EXPECT_EQ(Run(words).status, 0);
    words.insert(words.end(), {"--db", scratch_ / "absent"});
    EXPECT_TRUE(Refused(Bocage(words), "no database"));
    EXPECT_FALSE(fs::exists(scratch_ / "absent"));
  }
}

}  // namespace
}  // namespace bocage::test
