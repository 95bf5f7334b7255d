// A database and a backup of each format are kept here, and every later Bocage must give the same
// answers from them. Never write one again; once the format has a new version, add its folder:
//
//   build/bocage_tests --gtest_also_run_disabled_tests --gtest_filter=Formats.DISABLED_Keep
#include <filesystem>
#include <regex>

#include "cli/files.h"
#include "core/learning/model.h"
#include "imaging/encode.h"
#include "store/backup.h"
#include "store/folder.h"
#include "tests/fixtures/history.h"
#include "tests/fixtures/process.h"
#include "tests/fixtures/served.h"
#include "tests/support/anchored_scene.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

namespace fs = std::filesystem;

fs::path KeptFormat(int version) {
  return Binary().replace_filename("formats") / std::to_string(version);
}

std::vector<v1::SearchOptions> KindsOfSearch() {
  std::vector<v1::SearchOptions> kinds(4);
  kinds[1].mutable_copies();
  kinds[2].mutable_by_model();
  kinds[3].mutable_signature()->set_distance(v1::DISTANCE_ORDERED);
  kinds[3].mutable_signature()->set_costs(v1::COSTS_LEARNED);
  for (v1::SearchOptions& kind : kinds) kind.set_k(3);
  return kinds;
}

// A line for each thing that the database says.
std::string AnswersOf(const fs::path& database, const std::string& query) {
  const auto server =
      Ok(coordinator::Coordinator::Start({.database = database, .access = store::Access::kRead}));
  std::string lines;
  for (const char* name : {"default", "paper"}) {
    const Client client(server->ConnectInProcess(), name);
    EXPECT_THAT(FindDamage(client), testing::IsEmpty());
    lines += Ok(client.GetCollection()).active_model() + "\n";
    Ok(client.ListImages({}, [&](const v1::Image& image) {
      lines += fmt::format("image {} {} {}x{}", image.id(), image.label(), image.width(),
                           image.height());
      for (const auto& [key, value] : image.metadata()) lines += fmt::format(" {}={}", key, value);
      lines += "\n";
    }));
    for (const v1::Model& model : Ok(client.ListModels())) {
      lines += fmt::format("{} {} {}\n", model.name(), model.tree_count(), model.fingerprint());
    }
    for (const v1::TrainingRun& run : Ok(client.ListRuns())) {
      lines += fmt::format("{} {}\n", run.name(), v1::TrainingRun::State_Name(run.state()));
    }
    const v1::Classification seen = Ok(client.Classify(query)).classification();
    lines += fmt::format("classified {} {:.3f}\n", seen.label(), seen.confidence());
    for (const v1::SearchOptions& kind : KindsOfSearch()) {
      const v1::SearchResponse found = Ok(client.Search(FileQuery(query), kind));
      lines += "found";
      for (const v1::Match& match : found.result().matches()) {
        lines += fmt::format(" {} {:.3f}", match.image().id(), match.score());
      }
      lines += "\n";
    }
  }
  return lines;
}

// The first two kinds of search use keypoints, which are computed anew when they improve. Only
// their best match must stay.
std::string WithoutLesserMatches(const std::string& answers) {
  const std::regex searches(R"((classified .*\nfound \S+ \S+).*(\nfound \S+ \S+).*)");
  return std::regex_replace(answers, searches, "$1$2");
}

class Formats : public Served {
 protected:
  void Fill(const Client& client, v1::Preset preset) const {
    for (const std::string_view shape : {"ring", "wedge"}) {
      for (int i = 0; i < 3; ++i) {
        v1::NewImage image = NewImage(fmt::format("{}/{}", shape, i), shape, ShapePng(shape, i));
        (*image.mutable_metadata())["seed"] = std::to_string(i);
        Ok(client.AddImages({image}));
      }
    }
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 1});
    Ok(client.Train(Trees(5, preset)));
    Random random = Seeded(1);
    Ok(client.AddImages({NewImage("large", "", imaging::EncodePng(Blobs(200, 150, 3, random)))}));
    Ok(client.LearnCosts());
    Ok(client.Search(StoredQuery("ring/0"), KindsOfSearch()[2]));
  }

  std::string ObjectsFoundBy(const fs::path& model) const {
    const Client importer = client("imported");
    Ok(importer.ImportModel(Ok(cli::ReadFile(model))));
    v1::DetectOptions options;
    options.set_min_confidence(0.2F);
    const v1::DetectResponse found = Ok(importer.Detect(ClutterPng(0), options));
    std::string lines;
    for (const v1::DetectedObject& object : found.detections().objects()) {
      const auto& box = object.box();
      lines += fmt::format("{} {:.3f} x: {} y: {} width: {} height: {}\n", object.label(),
                           object.confidence(), box.x(), box.y(), box.width(), box.height());
    }
    return lines;
  }
};

TEST_F(Formats, EveryKeptDatabaseAndBackupGivesItsAnswers) {
  for (int version = 1; version <= store::kFormatVersion; ++version) {
    const Scratch scratch;
    const fs::path kept = KeptFormat(version);
    fs::copy(kept / "database", scratch / "copied");
    Ok(store::Restore(kept / "backup", scratch / "restored", /*overwrite=*/false));
    for (const char* name : {"copied", "restored"}) {
      Ok(store::Database::Open(scratch / name, store::Access::kWrite));
      EXPECT_EQ(
          WithoutLesserMatches(AnswersOf(scratch / name, Ok(cli::ReadFile(kept / "query.png")))),
          WithoutLesserMatches(Ok(cli::ReadFile(kept / "answers.txt"))));
    }
  }
}

// The kept model's weights are random, and so are its objects; but they follow from all its bytes.
TEST_F(Formats, EveryKeptDetectorFindsWhatItDid) {
  for (int version = 1; version <= store::kFormatVersion; ++version) {
    const fs::path kept = KeptFormat(version);
    EXPECT_EQ(ObjectsFoundBy(kept / "detector.bocage"), Ok(cli::ReadFile(kept / "objects.txt")));
  }
}

// The paper's fingerprint is the one that the release of format 1 gives.
TEST_F(Formats, ResultsStoredUnderNumbersAreResumedAndExtended) {
  options_.database = scratch_ / "copied";
  fs::copy(KeptFormat(1) / "database", options_.database);
  Restart();
  EXPECT_EQ(Ok(client("paper").GetRun("2")).completed_trees(), 5);
  const v1::TrainingRun extension = Ok(client().StartExtension());
  EXPECT_EQ(extension.completed_tasks(), 6);
  const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 2});
  EXPECT_THAT(Ok(client("paper").AwaitRun("2")).fingerprint(),
              testing::StartsWith("a6c0082ffd664b64"));
  EXPECT_THAT(Ok(client().AwaitRun(extension.name())).fingerprint(),
              testing::StartsWith("bea8e6567e55f23f"));
  EXPECT_THAT(FindDamage(client()), testing::IsEmpty());
}

TEST_F(Formats, DISABLED_Keep) {
  const fs::path kept = KeptFormat(store::kFormatVersion);
  ASSERT_TRUE(fs::create_directory(kept)) << kept << " exists";
  Fill(client(), v1::PRESET_ANCHORED);
  Fill(client("paper"), v1::PRESET_JEDYNAK_FLEURET);
  Restart();
  Ok(client("paper").StartExtension());
  Ok(client("paper").DeleteImages({"wedge/2"}));
  std::string backup;
  Ok(client().BackUpDatabase([&](std::string_view bytes) {
    backup += bytes;
    return OkStatus();
  }));
  // While it is open, so that the last writes are in the log.
  fs::copy(scratch_ / "db", kept / "database");
  fs::remove(kept / "database" / store::kReserveFile);
  const std::string query = ShapePng("ring", 0);
  Ok(cli::WriteFile(kept / "backup", backup));
  Ok(cli::WriteFile(kept / "query.png", query));

  Model model = Ok(Model::Parse(Ok(client().ExportModel()).content()));
  detector::Detector::Parts parts = MadeUpDetector(2);
  parts.any_rotation = true;
  model.parts.push_back(std::make_shared<detector::Detector>(std::move(parts)));
  Ok(cli::WriteFile(kept / "detector.bocage", model.Serialize()));
  Ok(cli::WriteFile(kept / "objects.txt", ObjectsFoundBy(kept / "detector.bocage")));
  coordinator_.reset();
  Ok(cli::WriteFile(kept / "answers.txt", AnswersOf(scratch_ / "db", query)));
}

}  // namespace
}  // namespace bocage::test
