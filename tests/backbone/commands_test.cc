#include <filesystem>

#include "onnx/backbone.h"
#include "tests/fixtures/process.h"
#include "tests/fixtures/tiny_backbone.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

class BackboneCommands : public testing::Test {
 protected:
  BackboneCommands() { TinyBackbone().Save(tiny_); }

  Outcome WithoutRuntime(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--db", db_});
    return Process(Binary(), std::move(arguments), {"BOCAGE_ONNXRUNTIME=" + scratch_ / "absent.so"})
        .Wait();
  }

  Scratch scratch_;
  const std::string db_ = scratch_ / "db";
  const std::string tiny_ = scratch_ / "tiny";
  const std::string photos_ = scratch_.WriteShapes("train", 3, 1);
};

TEST_F(BackboneCommands, AWorkerInAnotherProcessFetchesItAndABackupKeepsIt) {
  const Server server(db_, /*local_workers=*/0);
  const Process worker({"worker", "--coordinator", server.address, "--threads", "1"});
  BocageJson({"add", photos_, "--server", server.address});
  BocageJson({"backbone", "set", tiny_ + "/onnx/model.onnx", "--server", server.address});
  std::filesystem::remove_all(tiny_);
  EXPECT_EQ(
      BocageJson({"train", "--trees", "5", "--server", server.address}).back()["backbone"]["title"],
      "tiny");

  BocageJson({"backup", scratch_ / "backup", "--server", server.address});
  BocageJson({"restore", scratch_ / "backup", "--db", scratch_ / "restored"});
  for (const std::string command : {"classify", "search"}) {
    EXPECT_EQ(BocageJson({command, photos_ + "/ring", "--db", scratch_ / "restored"}),
              BocageJson({command, photos_ + "/ring", "--server", server.address}));
  }
}

TEST_F(BackboneCommands, WithoutTheRuntimeItSaysWhatToInstallAndAllElseWorks) {
  const Outcome refused = WithoutRuntime({"train", photos_, "--backbone", tiny_});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("pip install"));
  EXPECT_EQ(WithoutRuntime({"collections", "list", "--json"}).out, "");
  EXPECT_EQ(WithoutRuntime({"train", photos_, "--trees", "5"}).status, 0);

  BocageJson({"train", photos_, "--trees", "5", "--backbone", tiny_, "--db", db_});
  for (const char* command : {"classify", "search"})
    EXPECT_THAT(WithoutRuntime({command, photos_ + "/ring/0.png"}).err, HasSubstr("pip install"));
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"check"},
        {"images", "list"},
        {"models", "export", "--out", scratch_ / "m.bocage"},
        {"duplicates"},
        {"backbone", "remove"},
        {"search", photos_ + "/ring/0.png"},
        {"models", "rollback"},
        {"classify", photos_ + "/ring/0.png"}}) {
    const Outcome outcome = WithoutRuntime(command);
    EXPECT_EQ(outcome.status, 0) << command.front() << ": " << outcome.err;
  }
}

TEST_F(BackboneCommands, GivingItToALocalDatabaseLeavesNoImageUnindexed) {
  BocageJson({"add", photos_, "--db", db_});
  BocageJson({"train", "--trees", "5", "--backbone", tiny_, "--db", db_});
  EXPECT_EQ(BocageJson({"collections", "show", "--db", db_}).at(0)["unindexed"], 0);
}

TEST_F(BackboneCommands, AWrongFolderIsNamedAndMakesNoDatabase) {
  const auto refusal = [&] {
    const Outcome outcome = Bocage({"add", photos_, "--backbone", tiny_, "--db", db_});
    EXPECT_FALSE(std::filesystem::exists(db_));
    return outcome.err;
  };
  std::filesystem::rename(tiny_ + "/onnx/model.onnx", tiny_ + "/onnx/model_quantized.onnx");
  EXPECT_EQ(BocageJson({"backbone", "set", tiny_, "--db", scratch_ / "other"})
                .at(0)["backbone"]["channels"],
            TinyBackbone::kChannels);
  std::filesystem::resize_file(tiny_ + "/onnx/model_quantized.onnx", onnx::kMaxModelBytes + 1);
  EXPECT_THAT(refusal(), HasSubstr("past the limit of 400 MB"));
  scratch_.Write("tiny/onnx/model_fp16.onnx", "");
  EXPECT_THAT(refusal(), HasSubstr("name one of its other .onnx files"));
  scratch_.Write("tiny/model.onnx", "");
  EXPECT_THAT(refusal(), HasSubstr("not an ONNX model"));
  std::filesystem::remove(tiny_ + "/preprocessor_config.json");
  EXPECT_THAT(refusal(), HasSubstr("preprocessor_config.json"));
}

}  // namespace
}  // namespace bocage::test
