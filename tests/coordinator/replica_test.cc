#include <filesystem>

#include "coordinator/replication/lag.h"
#include "core/base/reason.h"
#include "imaging/encode.h"
#include "monitoring/metrics.h"
#include "tests/fixtures/relay.h"
#include "tests/fixtures/served.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

namespace fs = std::filesystem;

// All that a reader can ask. With `must_answer`, an error fails the test.
std::string Answers(const Client& client, bool must_answer = true) {
  std::string all;
  const auto note = [&](const auto& answer) {
    EXPECT_TRUE(answer.ok() || !must_answer) << answer.status();
    all += answer.ok() ? answer->DebugString() : MessageOf(answer.status());
  };
  all +=
      MessageOf(client.ListImages({}, [&](const v1::Image& image) { all += image.DebugString(); }));
  for (const v1::Dismissal& pair : client.ListDismissals().value_or(std::vector<v1::Dismissal>()))
    all += pair.DebugString();
  note(client.GetCollection());
  note(client.GetModel());
  const std::string query = ShapePng("ring", 1);
  note(client.Classify(query));
  std::array<v1::SearchOptions, 4> methods;
  methods[1].mutable_copies();
  methods[2].mutable_by_model();
  methods[3].mutable_signature()->set_distance(v1::DISTANCE_HISTOGRAM);
  for (const v1::SearchOptions& options : methods) note(client.Search(FileQuery(query), options));
  return all;
}

class Replica : public Served {
 protected:
  Replica() {
    AddShapes(3);
    Train(5);
    options_.listen = address_;
  }

  void Train(int trees) const {
    const worker::Worker worker(coordinator_->ConnectWorker(), {});
    Ok(client().Train(Trees(trees)));
  }

  void StartReplica(const std::string& coordinator) {
    replica_.reset();
    replica_ = Ok(coordinator::Coordinator::Start(
        {.database = copy_, .listen = "127.0.0.1:0", .follow = coordinator}));
  }

  Client reader() const { return Client(fmt::format("127.0.0.1:{}", replica_->port())); }

  void AwaitSameAnswers() const {
    const std::string expected = Answers(client());
    Await([&] { return Answers(reader(), /*must_answer=*/false) == expected; });
  }

  bool HasOnlyCopy(int number) const {
    return fs::exists(copy_ / std::to_string(number)) &&
           !fs::exists(copy_ / std::to_string(number - 1));
  }

  const fs::path copy_ = scratch_ / "copy";
  std::unique_ptr<coordinator::Coordinator> replica_;
};

TEST_F(Replica, IsReadyOnlyWithEveryWriteAndThenAnswersAsItsCoordinator) {
  Relay network(address_);
  network.Cut();
  StartReplica(network.address());
  EXPECT_TRUE(Fails(reader().ListModels(), Code::kUnavailable, "no copy yet"));
  EXPECT_FALSE(replica_->ready());
  network.Mend();
  Await([&] { return replica_->ready(); });
  EXPECT_EQ(Answers(reader()), Answers(client()));
  EXPECT_THAT(replica_->metrics().Text(), HasSubstr("\nbocage_replica_lag_writes 0"));
}

TEST_F(Replica, FollowsEveryKindOfChange) {
  StartReplica(address_);
  AwaitSameAnswers();
  Ok(client().AddImages({NewImage("new", "ring", ShapePng("ring", 1)),
                         NewImage("ring/0", "", ShapePng("wedge", 9))}));
  Ok(client().Dismiss(StoredPair("new", "ring/1")));
  Ok(client().DeleteImages({"ring/1"}));
  v1::BatchUpdateImagesRequest relabel;
  relabel.add_ids("ring/2");
  relabel.set_label("cross");
  Ok(client().UpdateImages(relabel));
  AwaitSameAnswers();
  Train(6);
  Ok(client().DeleteModel("1"));
  AwaitSameAnswers();
  Ok(client().DeleteCollection());
  Await([&] { return Is(reader().GetCollection().status(), reason::kCollectionNotFound); });
  EXPECT_TRUE(Is(reader().Classify(ShapePng("ring", 1)).status(), reason::kNoModel));
  EXPECT_EQ(Ok(reader().Search(FileQuery(ShapePng("ring", 1)))).result().matches_size(), 0);
  AddShapes(2);
  Train(5);
  AwaitSameAnswers();
  EXPECT_TRUE(HasOnlyCopy(1));
}

TEST_F(Replica, AnswersWhileItsCoordinatorIsDownAndNeedsNoNewCopyAfterwards) {
  StartReplica(address_);
  AwaitSameAnswers();
  Ok(client().DeleteImages({"ring/1"}));
  AwaitSameAnswers();
  Await([&] { return replica_->ready(); });
  const std::string expected = Answers(client());
  coordinator_.reset();
  EXPECT_EQ(Answers(reader()), expected);
  EXPECT_TRUE(replica_->ready());
  StartReplica(address_);
  EXPECT_EQ(Answers(reader()), expected);

  Restart();
  Ok(client().DeleteImages({"ring/2"}));
  AwaitSameAnswers();
}

TEST_F(Replica, CopiesAgainIfItFellPastTheBacklog) {
  options_.max_backlog_bytes = 1000;
  Restart();
  Relay network(address_);
  StartReplica(network.address());
  AwaitSameAnswers();
  network.Cut();
  AddShapes(5);
  Ok(client().DeleteImages({"ring/1"}));
  StartReplica(address_);
  AwaitSameAnswers();
  Await([&] { return !fs::exists(copy_ / "1"); });
}

TEST_F(Replica, TellsAnotherHistoryOfTheSameLengthFromItsOwn) {
  coordinator_.reset();
  fs::copy(options_.database, scratch_ / "earlier");
  Restart();
  Ok(client().DeleteImages({"ring/1"}));
  StartReplica(address_);
  Await([&] { return replica_->ready(); });
  replica_.reset();

  options_.database = scratch_ / "earlier";
  Restart();
  Ok(client().DeleteImages({"ring/2"}));
  StartReplica(address_);
  AwaitSameAnswers();
  Await([&] { return HasOnlyCopy(2); });
}

TEST_F(Replica, MakesAWholeCopyOfADatabaseThatChangesMeanwhile) {
  constexpr int kImages = 120;
  Random random = Seeded(1);
  const auto noise = [&](int i) {
    return NewImage(std::to_string(i), "", imaging::EncodePng(Noise(250, 250, 1, random)));
  };
  std::vector<v1::NewImage> images(kImages);
  for (int i = 0; i < kImages; ++i) images[i] = noise(i);
  Ok(client().AddImages(images));
  StartReplica(address_);
  const Client writer = client();
  for (int i = 0; i < 10 || !replica_->ready(); ++i) {
    Ok(writer.AddImages({noise(random.Between(0, kImages - 1))}));
    writer.DeleteImages({std::to_string(random.Between(0, kImages - 1))}).IgnoreError();
  }
  AwaitSameAnswers();
  Ok(writer.ListImages({}, [&, replica = reader()](const v1::Image& image) {
    const std::string expected = Ok(writer.GetImage(image.id(), 32)).thumbnail();
    Await([&] { return Ok(replica.GetImage(image.id(), 32)).thumbnail() == expected; });
  }));
}

TEST(ReplicaLag, CountsWritesThatAreStillOnTheirWay) {
  using std::chrono::seconds;
  coordinator::ReplicaLag lag;
  const auto start = coordinator::ReplicaLag::Clock::now();
  lag.NoteCoordinator(10, start + seconds(1));
  lag.NoteCoordinator(25, start + seconds(2));
  lag.NoteApplied(9);
  EXPECT_FALSE(lag.HasCaughtUp());
  lag.NoteApplied(12);
  EXPECT_TRUE(lag.HasCaughtUp());
  EXPECT_EQ(lag.Writes(), 13);
  EXPECT_EQ(lag.Seconds(start + seconds(60)), 59);
}

TEST_F(Replica, TakesNoChangeAndReplacesNoDatabase) {
  StartReplica(address_);
  EXPECT_TRUE(Fails(reader().DeleteImages({"ring/1"}), Code::kFailedPrecondition, "read replica"));
  EXPECT_TRUE(Fails(reader().StartRun(), Code::kFailedPrecondition, "read replica"));
  coordinator_.reset();
  options_.follow = address_;
  EXPECT_TRUE(Fails(coordinator::Coordinator::Start(options_), Code::kFailedPrecondition,
                    "a replica would replace"));
}

}  // namespace
}  // namespace bocage::test
