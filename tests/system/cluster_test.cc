// One fingerprint, whatever befalls the processes. For the large form, set CLUSTER_IMAGES to a
// folder of classes and CLUSTER_TREES to a number.
#include <csignal>
#include <cstdlib>
#include <list>

#include "tests/fixtures/process.h"
#include "tests/fixtures/relay.h"
#include "tests/fixtures/served.h"

namespace bocage::test {
namespace {

std::string Setting(const char* name, const std::string& usual) {
  const char* given = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return given != nullptr ? given : usual;
}

struct WorkerProcess : Process {
  explicit WorkerProcess(const std::string& address)
      : Process({"worker", "--coordinator", address, "--threads", "1"}) {}
};

class Cluster : public testing::TestWithParam<std::string> {
 protected:
  std::vector<std::string> Training(std::vector<std::string> more) const {
    const std::string trees = Setting("CLUSTER_TREES", GetParam() == "anchored" ? "10" : "300");
    more.insert(more.begin(),
                {"train", folder_, "--preset", GetParam(), "--trees", trees, "--json"});
    return more;
  }

  static std::string FingerprintOf(Process&& training) {
    const Outcome outcome = training.Wait();
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    std::string fingerprint = outcome.Json().back()["fingerprint"];
    RecordProperty("fingerprint", fingerprint);
    return fingerprint;
  }

  std::string Undisturbed() const {
    return FingerprintOf(Process(Training({"--db", scratch_ / "alone"})));
  }

  void StartServer(const std::string& lease_seconds) {
    server_.reset();
    server_ = std::make_unique<Server>(scratch_ / "db", 0, address_,
                                       std::vector<std::string>{"--lease-seconds", lease_seconds});
    address_ = server_->address;
  }

  v1::TrainingRun FirstRun() const {
    return Client(address_).GetRun("1").value_or(v1::TrainingRun());
  }

  // Pauses a worker at a moment when it holds a task.
  void PauseInTask(const Process& worker, const std::string& name) const {
    const auto holds = [&] {
      const v1::TrainingRun run = FirstRun();
      return std::ranges::any_of(run.workers(), [&](const v1::Worker& other) {
        return other.name() == name && other.leased_tasks() > 0;
      });
    };
    Await([&] {
      worker.Signal(SIGSTOP);
      if (holds()) return true;
      worker.Signal(SIGCONT);
      return false;
    });
  }

  static std::string NameOf(const Process& worker) {
    return worker.AwaitLog(R"re(name="([^"]+)")re");
  }

  Scratch scratch_;
  std::string folder_ = Setting("CLUSTER_IMAGES", scratch_.WriteShapes("train", 8, 1));
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Server> server_;
};

TEST_P(Cluster, GivesOneFingerprintWithOneTwoAndEightWorkers) {
  const std::string expected = Undisturbed();
  StartServer("10");
  std::list<WorkerProcess> workers;
  for (const size_t count : {1, 2, 8}) {
    while (workers.size() < count) NameOf(workers.emplace_back(address_));
    EXPECT_EQ(FingerprintOf(Process(Training({"--server", address_}))), expected) << count;
  }
  EXPECT_EQ(workers.front().Stop(SIGTERM).status, 0);
  EXPECT_EQ(server_->Stop(SIGTERM).status, 0);
}

TEST_P(Cluster, GivesItWithWorkersKilledPausedCutOffAndStopped) {
  StartServer("1");
  Process training(Training({"--server", address_}));
  training.AwaitLog("No worker is connected");

  WorkerProcess killed(address_);
  PauseInTask(killed, NameOf(killed));
  killed.Stop(SIGKILL);

  const WorkerProcess paused(address_);
  PauseInTask(paused, NameOf(paused));

  Relay network(address_);
  const WorkerProcess cut_off(network.address());
  PauseInTask(cut_off, NameOf(cut_off));
  network.Cut();
  cut_off.Signal(SIGCONT);

  WorkerProcess stopped(address_);
  const std::string name = NameOf(stopped);
  PauseInTask(stopped, name);
  stopped.Signal(SIGTERM);
  EXPECT_EQ(stopped.Stop(SIGCONT).status, 0);
  server_->AwaitLog("a worker left worker=\"" + name);

  Await([&] { return FirstRun().workers().empty(); });
  paused.Signal(SIGCONT);
  network.Mend();
  EXPECT_EQ(FingerprintOf(std::move(training)), Undisturbed());
}

TEST_P(Cluster, GivesItWithTheCoordinatorKilledInEachPhase) {
  const auto kill_and_restart = [&] {
    const int stored = FirstRun().completed_tasks();
    server_->Stop(SIGKILL);
    StartServer("10");
    EXPECT_GE(FirstRun().completed_tasks(), stored);
  };
  StartServer("10");
  {
    // While images arrive, if they are many.
    const Process adding({"add", folder_, "--server", address_});
    Await([&] { return Client(address_).GetCollection().ok(); });
    kill_and_restart();
  }
  Process training(Training({"--server", address_}));
  training.AwaitLog("No worker is connected");
  kill_and_restart();

  const WorkerProcess worker(address_);
  PauseInTask(worker, NameOf(worker));
  kill_and_restart();
  worker.Signal(SIGCONT);
  for (const int tasks : {1, 3}) {
    Await([&] { return FirstRun().completed_tasks() >= tasks; });
    kill_and_restart();
  }
  if (!FirstRun().has_model()) server_->AwaitLog("assembling");
  kill_and_restart();
  const std::string fingerprint = FingerprintOf(std::move(training));
  kill_and_restart();
  EXPECT_EQ(Ok(Client(address_).ListModels()).size(), 1);
  EXPECT_EQ(fingerprint, Undisturbed());
}

TEST_P(Cluster, GivesItOnAnyThreadsAndPathsButNotSeeds) {
  folder_ = scratch_.WriteShapes("train", 8, 1);
  const std::string expected =
      FingerprintOf(Process(Training({"--db", scratch_ / "a", "--threads", "1"})));
  folder_ = scratch_.WriteShapes("elsewhere", 8, 1);
  std::filesystem::rename(folder_ + "/ring/0.png", folder_ + "/ring/z.png");
  EXPECT_EQ(FingerprintOf(Process(Training({"--db", scratch_ / "b", "--threads", "2"}))), expected);
  EXPECT_NE(FingerprintOf(Process(Training({"--db", scratch_ / "b", "--seed", "1"}))), expected);
}

INSTANTIATE_TEST_SUITE_P(Presets, Cluster, testing::Values("anchored", "jedynak-fleuret"));

TEST(Worker, WaitsForItsCoordinator) {
  const Scratch scratch;
  Server gone(scratch / "db", 0);
  gone.Stop(SIGTERM);
  const WorkerProcess worker(gone.address);
  worker.AwaitLog("cannot reach the coordinator");
  const Server server(scratch / "db", 0, gone.address);
  const std::string folder = scratch.WriteShapes("train", 2, 1);
  EXPECT_EQ(
      BocageJson({"train", folder, "--trees", "5", "--server", server.address}).back()["images"],
      8);
}

}  // namespace
}  // namespace bocage::test
