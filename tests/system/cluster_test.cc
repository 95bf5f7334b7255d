#include <csignal>

#include "tests/fixtures/process.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

class Cluster : public testing::TestWithParam<std::string> {
 protected:
  static std::vector<std::string> Training(const std::string& folder,
                                           std::vector<std::string> more) {
    more.insert(more.begin(), {"train", folder, "--preset", GetParam(), "--trees", "100"});
    return more;
  }

  static std::string Fingerprint(const std::string& folder, std::vector<std::string> more) {
    return BocageJson(Training(folder, std::move(more))).back()["fingerprint"];
  }

  Scratch scratch_;
  const std::string folder_ = scratch_.WriteShapes("train", 8, 1);
};

TEST_P(Cluster, OneFingerprintOnAnyThreadsWorkersAndPaths) {
  const std::string expected = Fingerprint(folder_, {"--db", scratch_ / "a", "--threads", "1"});
  const std::string moved = scratch_.WriteShapes("elsewhere", 8, 1);
  std::filesystem::rename(moved + "/ring/0.png", moved + "/ring/z.png");
  EXPECT_EQ(Fingerprint(moved, {"--db", scratch_ / "b", "--threads", "2"}), expected);
  EXPECT_NE(Fingerprint(folder_, {"--db", scratch_ / "b", "--seed", "1"}), expected);

  Server server(scratch_ / "c", 0);
  Process first({"worker", "--coordinator", server.address, "--threads", "1"});
  Process second({"worker", "--coordinator", server.address, "--threads", "1"});
  EXPECT_EQ(Fingerprint(folder_, {"--server", server.address}), expected);
  EXPECT_EQ(BocageJson({"classify", folder_, "--server", server.address}),
            BocageJson({"classify", folder_, "--db", scratch_ / "a"}));
  const Outcome first_end = first.Stop(SIGTERM);
  const Outcome second_end = second.Stop(SIGTERM);
  EXPECT_THAT(first_end.err + second_end.err, HasSubstr(R"(outcome="finished")"));
  EXPECT_EQ(first_end.status, 0);
  EXPECT_EQ(server.Stop(SIGTERM).status, 0);
}

TEST_P(Cluster, ARunOutlivesItsKilledServerAndTheSameCommandResumesIt) {
  Server server(scratch_ / "db", 0);
  Process training(Training(folder_, {"--server", server.address}));
  training.AwaitLog("No worker is connected");
  server.Stop(SIGKILL);
  training.AwaitLog("Lost contact");
  // The images were acknowledged.
  EXPECT_EQ(BocageJson({"add", folder_, "--db", scratch_ / "db"}).back()["status"], "unchanged");
  EXPECT_EQ(Fingerprint(folder_, {"--db", scratch_ / "db"}),
            Fingerprint(folder_, {"--db", scratch_ / "fresh"}));
}

INSTANTIATE_TEST_SUITE_P(Presets, Cluster, testing::Values("anchored", "jedynak-fleuret"));

TEST(Worker, WaitsForItsCoordinator) {
  const Scratch scratch;
  Server gone(scratch / "db", 0);
  gone.Stop(SIGTERM);
  const Process worker({"worker", "--coordinator", gone.address, "--threads", "1"});
  worker.AwaitLog("cannot reach the coordinator");
  const Server server(scratch / "db", 0, gone.address);
  const std::string folder = scratch.WriteShapes("train", 2, 1);
  EXPECT_EQ(BocageJson({"train", folder, "--server", server.address}).back()["images"], 8);
}

}  // namespace
}  // namespace bocage::test
