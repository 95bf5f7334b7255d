#include "cli/files.h"
#include "core/base/digest.h"
#include "tests/fixtures/process.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

using nlohmann::json;

class Models : public testing::Test {
 protected:
  // Models 1, 2 and 3.
  Models() {
    for (const char* trees : {"1", "2", "3"}) {
      BocageJson({"train", folder_, "--preset", "jedynak-fleuret", "--trees", trees, "--db", db_});
    }
  }

  Outcome Run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "models");
    arguments.insert(arguments.end(), {"--db", db_, "--json"});
    return Bocage(std::move(arguments));
  }

  // The number of the model that classifies.
  char Answering() const {
    const json answer = BocageJson({"classify", folder_ + "/ring/0.png", "--db", db_}).at(0);
    return answer["model"].get<std::string>().back();
  }

  Scratch scratch_;
  const std::string db_ = scratch_ / "db";
  const std::string folder_ = scratch_.WriteShapes("train", 3, 1);
};

TEST_F(Models, RollingBackUndoesActivationsInTurn) {
  EXPECT_EQ(Answering(), '3');
  EXPECT_EQ(Run({"activate", "1"}).Json().at(0)["trees"], 1);
  EXPECT_EQ(Answering(), '1');
  const std::vector<json> listed = Run({"list"}).Json();
  ASSERT_EQ(listed.size(), 3);
  EXPECT_EQ(listed[0]["active"], true);
  EXPECT_EQ(listed[2]["active"], false);
  for (const char expected : {'3', '2', '1'}) {
    EXPECT_EQ(Run({"rollback"}).status, 0);
    EXPECT_EQ(Answering(), expected);
  }
  EXPECT_THAT(Run({"rollback"}).err, HasSubstr("no earlier model"));
}

TEST_F(Models, DeletingSparesTheActiveOneAndNeverReusesANumber) {
  EXPECT_THAT(Run({"delete", "3"}).err, HasSubstr("is the active one"));
  EXPECT_EQ(Run({"delete", "collections/default/models/2"}).status, 0);
  EXPECT_THAT(Run({"activate", "2"}).err, HasSubstr("no model 2"));
  Run({"rollback"});
  EXPECT_EQ(Answering(), '1');
  EXPECT_EQ(Run({"delete", "3"}).status, 0);
  EXPECT_EQ(BocageJson({"train", "--trees", "5", "--db", db_}).back()["model"],
            "collections/default/models/4");
}

TEST_F(Models, AnExportedFileClassifiesAlikeElsewhere) {
  const json trained = BocageJson({"train", "--trees", "10", "--db", db_}).back();
  const std::string file = scratch_ / "shapes.bocage";
  EXPECT_EQ(Run({"export", "--out", file}).status, 0);
  const std::string bytes = Ok(cli::ReadFile(file));
  EXPECT_EQ(trained["fingerprint"], Fingerprint(bytes));
  EXPECT_EQ(bytes.find(folder_), std::string::npos);
  EXPECT_THAT(Run({"export", "1", "--out", file}).err, HasSubstr("--overwrite"));

  const std::string other = scratch_ / "other";
  EXPECT_EQ(BocageJson({"models", "import", file, "--db", other}).at(0)["fingerprint"],
            trained["fingerprint"]);
  const std::string query = scratch_.Write("query.png", ShapePng("wedge", 77));
  EXPECT_EQ(BocageJson({"classify", query, "--db", other}).at(0)["top"],
            BocageJson({"classify", query, "--db", db_}).at(0)["top"]);
}

TEST_F(Models, ABadFileIsRefusedByNameAndChangesNothing) {
  Run({"export", "--out", scratch_ / "whole"});
  const std::string cut =
      scratch_.Write("cut", Ok(cli::ReadFile(scratch_ / "whole")).substr(0, 200));
  EXPECT_THAT(Run({"import", cut}).err, HasSubstr(cut + ": the model is damaged or cut short"));
  EXPECT_THAT(Run({"import", folder_ + "/ring/0.png"}).err, HasSubstr("not a Bocage model"));
  EXPECT_EQ(Run({"list"}).Json().size(), 3);
}

}  // namespace
}  // namespace bocage::test
