// Indexing loses nothing, whatever befalls the processes.
#include <csignal>
#include <memory>

#include "rpc/transport.h"
#include "tests/fixtures/process.h"
#include "tests/fixtures/served.h"
#include "worker/link.h"

namespace bocage::test {
namespace {

class IndexingProcesses : public testing::Test {
 protected:
  static constexpr int kImages = 200;

  void StartServer(const std::string& lease_seconds) {
    server_.reset();
    server_ = std::make_unique<Server>(scratch_ / "db", 0, address_,
                                       std::vector<std::string>{"--lease-seconds", lease_seconds});
    address_ = server_->address;
  }

  Process StartWorker() const {
    return Process({"worker", "--coordinator", address_, "--threads", "1"});
  }

  // A worker that is connected, and computes nothing.
  std::unique_ptr<worker::Link> IdleWorker() const {
    auto link = std::make_unique<worker::Link>(rpc::Connect(address_), 1, /*remote=*/true);
    Ok(link->Renew({}));
    return link;
  }

  v1::Collection Collection() const {
    return Client(address_).GetCollection().value_or(v1::Collection());
  }

  std::string Found(const std::string& flag, const std::string& place) const {
    const Outcome found = Bocage({"search", folder_ + "/ring", "--json", flag, place});
    return found.out + found.err;
  }

  std::string FoundWithoutWorkers() const {
    BocageJson({"add", folder_, "--db", scratch_ / "alone"});
    return Found("--db", scratch_ / "alone");
  }

  Scratch scratch_;
  const std::string folder_ = scratch_.WriteShapes("photos", kImages / kShapes.size(), 1);
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Server> server_;
};

TEST_F(IndexingProcesses, AddOutlastsAKilledWorkerAndAKilledCoordinator) {
  StartServer("3600");
  const auto idle = IdleWorker();
  Process adding({"add", folder_, "--server", address_});
  // With this task held, the addition cannot end before the kills.
  Await([&] { return Ok(idle->Lease({})).has_task(); });
  Process killed = StartWorker();
  Await([&] { return Collection().unindexed_count() < kImages; });
  killed.Stop(SIGKILL);
  server_->Stop(SIGKILL);
  const Process other = StartWorker();
  StartServer("1");
  const Outcome added = adding.Wait();
  EXPECT_EQ(added.status, 0) << added.err;
  EXPECT_EQ(Collection().unindexed_count(), 0);
  EXPECT_EQ(Found("--server", address_), FoundWithoutWorkers());
  EXPECT_EQ(Bocage({"check", "--server", address_}).status, 0);
}

TEST_F(IndexingProcesses, ASearchSaysWhatADetachedAddHasLeftAndAnEmbeddedOneFindsIt) {
  StartServer("3600");
  IdleWorker();
  EXPECT_THAT(Bocage({"add", folder_, "--detach", "--server", address_}).err,
              HasSubstr("reindex --unindexed"));
  EXPECT_THAT(Found("--server", address_), HasSubstr("not searched: 200 images"));
  EXPECT_EQ(BocageJson({"collections", "show", "--server", address_}).back()["unindexed"], kImages);
  server_->Stop(SIGKILL);

  const std::string database = scratch_ / "db";
  EXPECT_EQ(Found("--db", database), FoundWithoutWorkers());
  EXPECT_EQ(BocageJson({"reindex", "--unindexed", "--db", database}).back()["images"], kImages);
  EXPECT_EQ(BocageJson({"collections", "show", "--db", database}).back()["unindexed"], 0);
}

}  // namespace
}  // namespace bocage::test
