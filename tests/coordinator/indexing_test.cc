// Indexing on workers, of which one is played by hand.
#include <future>
#include <memory>
#include <set>

#include "core/features/indexing_task.h"
#include "imaging/encode.h"
#include "monitoring/metrics.h"
#include "rpc/transport.h"
#include "tests/fixtures/served.h"
#include "tests/fixtures/tiny_backbone.h"
#include "worker/compute.h"
#include "worker/link.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

using testing::IsEmpty;
using testing::Not;

// Too large to be stored exactly.
std::string LargePng(uint64_t seed) {
  Random random = Seeded(seed);
  return imaging::EncodePng(Blobs(200, 160, 3, random));
}

std::vector<v1::NewImage> LargeImages(int count) {
  std::vector<v1::NewImage> images;
  images.reserve(count);
  for (int i = 0; i < count; ++i) images.push_back(NewImage(std::to_string(i), "", LargePng(i)));
  return images;
}

class Indexing : public Served {
 protected:
  // The coordinator then never tires of waiting for the hand.
  Indexing() {
    options_.lease_time = std::chrono::hours(1);
    options_.listen = address_;
    Restart();
    ConnectHand();
  }

  void ConnectHand() {
    hand_ = std::make_unique<worker::Link>(coordinator_->ConnectWorker(), 1, /*remote=*/true);
    Ok(hand_->Renew({}));
  }

  void AddLater(std::vector<v1::NewImage> images) const {
    const auto count = std::ssize(images);
    ASSERT_EQ(Ok(client().AddImages(std::move(images), /*index_later=*/true)).unindexed_images(),
              count);
  }

  cluster::v1::Task Lease() {
    for (;;) {
      if (const auto lease = Ok(hand_->Lease({})); lease.has_task()) return lease.task();
    }
  }

  StatusOr<std::vector<std::string>> Fetch(std::span<const std::string> digests) {
    cluster::v1::BatchGetPicturesRequest request;
    request.set_collection("default");
    request.mutable_digests()->Assign(digests.begin(), digests.end());
    ASSIGN_OR_RETURN(const auto response, hand_->Fetch(request, {}));
    return std::vector(response.pictures().begin(), response.pictures().end());
  }

  std::string ResultOf(const cluster::v1::Task& task) {
    InputCache cache;
    return Ok(worker::Compute(task, {std::bind_front(&Indexing::Fetch, this), cache}));
  }

  void AwaitIndexed() const {
    Await([&] { return Ok(client().GetCollection()).unindexed_count() == 0; });
  }

  // What a search that examines no match finds, so that only stored features count.
  static v1::SearchResponse BySignature(const Client& client, const std::string& file,
                                        bool complete = false) {
    v1::SearchOptions options;
    options.mutable_signature()->set_distance(v1::DISTANCE_HISTOGRAM);
    options.set_complete(complete);
    return Ok(client.Search(FileQuery(file), options));
  }

  static std::string EveryAnswer(const Client& client) {
    std::string all;
    for (const std::string& file : {LargePng(0), LargePng(1), LargePng(100)})
      all += BySignature(client, file).DebugString() +
             Ok(client.Search(FileQuery(file))).DebugString();
    for (const v1::DuplicateGroup& group : Ok(client.FindDuplicates())) all += group.DebugString();
    return all;
  }

  // What the same images give in a collection that the coordinator has indexed as it added them.
  std::string AnswersWithoutWorkers(std::vector<v1::NewImage> images) const {
    EXPECT_EQ(Ok(client("alone").AddImages(std::move(images))).unindexed_images(), 0);
    return EveryAnswer(client("alone"));
  }

  bool CountsWorkers(int count) const {
    return coordinator_->metrics().Text().find(
               fmt::format("\nbocage_connected_workers {}\n", count)) != std::string::npos;
  }

  int CountDamage() const {
    int damage = 0;
    Ok(client().CheckDatabase([&](const auto& found) { damage += found.damage_size(); }));
    return damage;
  }

  std::unique_ptr<worker::Link> hand_;
};

TEST_F(Indexing, GivesTheSameAnswersWhoeverComputes) {
  std::vector<v1::NewImage> images = LargeImages(6);
  images.push_back(NewImage("twin", "", LargePng(1)));
  AddLater(images);
  const worker::Worker worker(coordinator_->ConnectWorker(), {});
  AwaitIndexed();
  EXPECT_EQ(EveryAnswer(client()), AnswersWithoutWorkers(images));
  EXPECT_EQ(BySignature(client(), LargePng(3)).result().matches(0).score(), 1);
  EXPECT_EQ(CountDamage(), 0);
}

TEST_F(Indexing, OfALargeBatchEndsBeforeItsCallUnlessAskedOtherwise) {
  auto adding = std::async(std::launch::async, [this] { AddShapes(16); });
  const cluster::v1::Task task = Lease();
  EXPECT_EQ(Ok(client().GetCollection()).unindexed_count(), 64);
  EXPECT_THAT(coordinator_->metrics().Text(),
              testing::AllOf(HasSubstr("\nbocage_indexing_images 64\n"),
                             HasSubstr("\nbocage_pending_tasks 1\n"),
                             HasSubstr("\nbocage_leased_tasks 1\n")));
  Ok(hand_->Finish(task.id(), ResultOf(task), {}));
  const worker::Worker worker(coordinator_->ConnectWorker(), {});
  adding.get();
  EXPECT_EQ(BySignature(client(), ShapePng("wedge", 15)).unindexed_images(), 0);
}

TEST_F(Indexing, IsNotPutOffForWorkersThatShareTheCoordinatorsCores) {
  Ok(hand_->Leave());
  worker::Link local(coordinator_->ConnectWorker(), 1);
  Ok(local.Renew({}));
  EXPECT_EQ(Ok(client().AddImages(LargeImages(1), /*index_later=*/true)).unindexed_images(), 0);
}

TEST_F(Indexing, ThatIsUnfinishedIsToldOfAndNeverHidesADuplicate) {
  Ok(client().AddImages({NewImage("first", "", LargePng(0))}));
  AddLater(LargeImages(3));
  const v1::SearchResponse partial = BySignature(client(), LargePng(1));
  EXPECT_EQ(partial.unindexed_images(), 3);
  EXPECT_EQ(partial.result().matches_size(), 1);
  EXPECT_EQ(CountDamage(), 0);

  const v1::SearchResponse whole = BySignature(client(), LargePng(1), /*complete=*/true);
  EXPECT_EQ(whole.unindexed_images(), 0);
  EXPECT_EQ(whole.result().matches_size(), 4);
  Random random = Seeded(2);
  AddLater({NewImage("copy", "", imaging::EncodeDrawing(Blobs(200, 160, 3, random)))});
  EXPECT_EQ(Ok(client().FindDuplicates()).size(), 2);
}

TEST_F(Indexing, NeverTakesAnImageOutOfSearchAndNeedsNoFileTwice) {
  Ok(client().AddImages({NewImage("old", "", LargePng(0))}));
  v1::NewImage stamped = NewImage("new", "", LargePng(2));
  stamped.set_stamp("stamp");
  const auto added = Ok(client().AddImages({NewImage("old", "", LargePng(1)), stamped}, true));
  EXPECT_EQ(added.unindexed_images(), 1);
  stamped.clear_content();
  const auto again = Ok(client().AddImages({stamped}, /*index_later=*/true));
  EXPECT_EQ(again.results(0).outcome(), v1::AddImageResult::OUTCOME_UNCHANGED);
  EXPECT_EQ(again.unindexed_images(), 1);
}

TEST_F(Indexing, StoresNothingOfAnImageThatWasReplacedOrDeletedMeanwhile) {
  std::vector<v1::NewImage> images = LargeImages(4);
  AddLater(images);
  const cluster::v1::Task task = Lease();
  const std::string result = ResultOf(task);
  images[0].set_content(LargePng(100));
  images[1].set_content(LargePng(101));
  images.pop_back();
  AddLater({images[0]});
  Ok(client().AddImages({images[1]}));
  Ok(client().DeleteImages({"3"}));
  Ok(hand_->Finish(task.id(), result, {}));

  const cluster::v1::Task again = Lease();
  EXPECT_EQ(Ok(Decode<IndexingInput>(again.input(), "task")).pictures.size(), 1);
  Ok(hand_->Finish(again.id(), ResultOf(again), {}));
  AwaitIndexed();
  EXPECT_EQ(EveryAnswer(client()), AnswersWithoutWorkers(images));
  EXPECT_EQ(CountDamage(), 0);
}

TEST_F(Indexing, GivesEveryImageTheFeatureOfTheLatestBackbone) {
  const auto set_backbone = [](const Client& client, uint64_t seed) {
    v1::SetBackboneRequest request;
    request.set_content(TinyBackbone{.seed = seed}.Make().SerializeAsString());
    request.set_preprocessor_config(TinyBackbone::Config());
    return Ok(client.SetBackbone(request)).digest();
  };
  Ok(client().AddImages(LargeImages(4)));
  const std::string former = set_backbone(client(), 1);
  EXPECT_EQ(Ok(client().Search(FileQuery(LargePng(100)))).unindexed_images(), 4);
  const auto input = Ok(Decode<IndexingInput>(Lease().input(), "task"));
  EXPECT_EQ(input.backbone, former);
  EXPECT_EQ(input.features.size(), 1);

  // The first result is of a backbone that has been replaced by the time that it arrives.
  std::vector<bool> computed;
  const auto compute = [&](const cluster::v1::Task& task, const worker::TaskResources& resources) {
    StatusOr<std::string> result = worker::Compute(task, resources);
    if (computed.empty()) set_backbone(client(), 2);
    computed.push_back(result.ok());
    return result;
  };
  {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.compute = compute});
    Await([&] { return CountsWorkers(2); });
    Ok(hand_->Leave());
    AwaitIndexed();
  }
  EXPECT_THAT(computed, ElementsAre(true, true));
  set_backbone(client("alone"), 2);
  EXPECT_EQ(EveryAnswer(client()), AnswersWithoutWorkers(LargeImages(4)));
  EXPECT_EQ(Ok(client().Reindex()).reindexed_images(), 0);
  EXPECT_EQ(CountDamage(), 0);
}

TEST_F(Indexing, RefusesAMalformedResultAndComputesItsImagesItself) {
  const std::vector<std::function<void(IndexingResult&)>> spoilers = {
      [](IndexingResult& result) { result.pictures.pop_back(); },
      [](IndexingResult& result) { result.pictures[0].pop_back(); },
      [](IndexingResult& result) { result.pictures[1].back() = "junk"; }};
  const std::string expected = AnswersWithoutWorkers(LargeImages(2));
  for (const auto& spoil : spoilers) {
    ConnectHand();
    AddLater(LargeImages(2));
    const cluster::v1::Task task = Lease();
    auto result = Ok(Decode<IndexingResult>(ResultOf(task), "result"));
    spoil(result);
    EXPECT_EQ(hand_->Finish(task.id(), Encode(result), {}).code(), Code::kInvalidArgument);
    AwaitIndexed();
    EXPECT_EQ(EveryAnswer(client()), expected);
    Ok(client().DeleteCollection());
  }
}

TEST_F(Indexing, TakesNoWorkersWordThatAPictureIsDamaged) {
  AddLater(LargeImages(2));
  Ok(hand_->Finish(Lease().id(), Encode(IndexingResult{{{}, {}}}), {}));
  AwaitIndexed();
  EXPECT_EQ(EveryAnswer(client()), AnswersWithoutWorkers(LargeImages(2)));
}

TEST_F(Indexing, ResumesAfterARestartAndTakesNoResultFromBefore) {
  AddLater(LargeImages(6));
  const cluster::v1::Task stale = Lease();
  hand_.reset();
  Restart();
  ConnectHand();
  EXPECT_EQ(Ok(hand_->Renew({stale.id()})).unwanted_size(), 1);
  Ok(hand_->Finish(stale.id(), std::string("junk"), {}));
  Ok(hand_->Leave());
  AwaitIndexed();
  EXPECT_EQ(EveryAnswer(client()), AnswersWithoutWorkers(LargeImages(6)));
}

TEST_F(Indexing, DoesNotWaitLongForWorkersThatAreBusyTraining) {
  AddShapes(2);
  hand_.reset();
  options_.lease_time = std::chrono::seconds(2);
  Restart();
  const auto never_end = [](const cluster::v1::Task&, const worker::TaskResources& resources) {
    Await([&] { return !resources.pictures({}).ok(); });
    return std::string();
  };
  const worker::Worker busy(coordinator_->ConnectWorker(), {.remote = true, .compute = never_end});
  const std::string run = Ok(client().StartRun(PaperTrees(1))).name();
  Await([&] { return Ok(client().GetRun(run)).leased_tasks() == 1; });
  AddLater(LargeImages(1));
  AwaitIndexed();
}

TEST_F(Indexing, SharesWorkersWithTraining) {
  AddShapes(2);
  Ok(client().StartRun(PaperTrees(100)));
  Ok(hand_->Finish(Lease().id(), std::string(63, '\0'), {}));
  AddLater(LargeImages(16));
  std::multiset<std::string> kinds;
  for (int i = 0; i < 6; ++i) kinds.insert(Lease().id().kind());
  EXPECT_GE(kinds.count(kIndexingTaskKind), 2);
  EXPECT_GE(kinds.count("paper.trees"), 2);
}

TEST_F(Indexing, OfACallInHandEndsWithoutWorkersWhenTheServerStops) {
  auto adding = std::async(std::launch::async, [this] { AddShapes(16); });
  Lease();
  hand_.reset();
  coordinator_.reset();
  EXPECT_NO_THROW(adding.get());
}

TEST_F(Indexing, ShowsPicturesOnlyWhileItLasts) {
  AddLater(LargeImages(1));
  const cluster::v1::Task task = Lease();
  const std::vector<std::string> digests = Ok(Decode<IndexingInput>(task.input(), "task")).pictures;
  EXPECT_THAT(Ok(Fetch(digests)), ElementsAre(Not(IsEmpty())));
  Ok(hand_->Finish(task.id(), ResultOf(task), {}));
  Await([&] { return absl::IsNotFound(Fetch(digests).status()); });
}

TEST_F(Indexing, ReadsFromAReplicaWhileThereIsOneAndTheReplicaFollowsIt) {
  auto replica = Ok(coordinator::Coordinator::Start(
      {.database = scratch_ / "copy", .listen = "127.0.0.1:0", .follow = address_}));
  const std::string copy = fmt::format("127.0.0.1:{}", replica->port());
  AddLater(LargeImages(5));
  Await([&] { return Client(copy).GetCollection().ok(); });
  EXPECT_EQ(BySignature(Client(copy), LargePng(0)).unindexed_images(), 5);

  monitoring::Metrics metrics;
  const worker::Worker worker(coordinator_->ConnectWorker(),
                              {.metrics = &metrics, .replicas = rpc::Connect(copy)});
  Await([&] { return BySignature(Client(copy), LargePng(0)).unindexed_images() == 0; });
  EXPECT_EQ(EveryAnswer(Client(copy)), AnswersWithoutWorkers(LargeImages(5)));
  EXPECT_THAT(metrics.Text(), HasSubstr("pictures_total{source=\"replica\"} 5\n"));
  EXPECT_THAT(metrics.Text(), Not(HasSubstr("source=\"coordinator\"")));

  replica.reset();
  AddLater({NewImage("more", "", LargePng(9))});
  AwaitIndexed();
  EXPECT_THAT(metrics.Text(), HasSubstr("pictures_total{source=\"coordinator\"} 1\n"));
}

}  // namespace
}  // namespace bocage::test
