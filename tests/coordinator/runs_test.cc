#include "imaging/encode.h"
#include "store/model_store.h"
#include "store/run_store.h"
#include "tests/fixtures/served.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

using v1::TrainingRun;

class Runs : public Served {
 protected:
  Runs() { AddShapes(4); }

  v1::Model Complete(const StatusOr<TrainingRun>& run) const {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 2});
    return Ok(client().AwaitRun(Ok(run).name()));
  }
};

TEST_F(Runs, AreListedAndCancelledAndOutliveTheirClient) {
  Complete(client().StartRun(Trees(5)));
  Ok(client().StartRun(Trees(6)));
  Ok(client().StartRun(Trees(7)));
  EXPECT_EQ(Ok(client().CancelRun("2")).state(), TrainingRun::STATE_CANCELLED);
  Restart();
  const std::vector<TrainingRun> runs = Ok(client().ListRuns());
  ASSERT_EQ(runs.size(), 3);
  EXPECT_EQ(runs[0].model().name(), "collections/default/models/1");
  EXPECT_EQ(runs[0].completed_trees(), 5);
  EXPECT_EQ(runs[1].state(), TrainingRun::STATE_CANCELLED);
  EXPECT_EQ(runs[2].state(), TrainingRun::STATE_RUNNING);
  EXPECT_EQ(runs[2].total_trees(), 7);
  EXPECT_EQ(Complete(runs[2]).tree_count(), 7);
  EXPECT_TRUE(Fails(client().AwaitRun("2"), Code::kCancelled, "cancelled"));
  EXPECT_TRUE(Fails(client().CancelRun("1"), Code::kFailedPrecondition, "succeeded already"));
  EXPECT_TRUE(Fails(client().CancelRun("9"), Code::kNotFound, "no run 9"));
}

TEST_F(Runs, ThatAreCancelledMidwayLeaveTheirWorkerToTheNext) {
  const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 2});
  Ok(client().StartRun(PaperTrees(10'000)));
  Await([&] { return Ok(client().GetRun("1")).completed_trees() > 0; });
  Ok(client().CancelRun("1"));
  EXPECT_EQ(Ok(client().Train(PaperTrees(3))).name(), "collections/default/models/1");
}

TEST_F(Runs, ExtendThePapersForestToWhatOneRunWouldGive) {
  Complete(client().StartRun(PaperTrees(20)));
  const TrainingRun extension = Ok(client().StartExtension("", 15));
  EXPECT_EQ(extension.completed_trees(), 20);
  const v1::Model extended = Complete(extension);
  EXPECT_EQ(extended.fingerprint(), Complete(client().StartRun(PaperTrees(35))).fingerprint());
  Ok(client().DeleteModel("1"));
  EXPECT_EQ(Complete(client().StartExtension(extended.name(), 7)).tree_count(), 42);
}

TEST_F(Runs, ExtendTheDefaultForestByWholeRounds) {
  const v1::Model base = Complete(client().StartRun(Trees(5)));
  const v1::Model extended = Complete(client().StartExtension("1", 1));
  EXPECT_EQ(extended.tree_count(), 165);
  EXPECT_EQ(extended.estimate().image_count(), base.estimate().image_count());
  EXPECT_EQ(Ok(client().Classify(ShapePng("ring", 77))).classification().label(), "ring");
}

TEST_F(Runs, ReportAPictureWithTwoLabelsAsThatAndNotAsMislabelled) {
  AddShapes(8);
  Ok(client().AddImages({NewImage("twin", "cross", ShapePng("ring", 0))}));
  const v1::Model model = Complete(client().StartRun(Trees(20)));
  ASSERT_EQ(model.conflicts_size(), 1);
  EXPECT_THAT(model.conflicts(0).image_ids(), ElementsAre("twin", "ring/0"));
  for (const v1::Suspect& suspect : model.estimate().suspects()) {
    EXPECT_THAT(suspect.image_id(), testing::Not(testing::AnyOf("twin", "ring/0")));
  }
}

TEST_F(Runs, DoNotDisplaceAModelThatWasChosenAgain) {
  Complete(client().StartRun(Trees(5)));
  Ok(client().StartRun(Trees(6)));
  const TrainingRun overtaken = Ok(client().StartRun(Trees(7)));
  Ok(client().ActivateModel("1"));
  Ok(client().StartRun(Trees(6)));
  EXPECT_FALSE(Complete(overtaken).active());
}

TEST_F(Runs, SayWhyAModelCannotBeExtended) {
  EXPECT_TRUE(Fails(client().StartExtension(), Code::kFailedPrecondition, "no model yet"));
  Complete(client().StartRun(Trees(6)));
  EXPECT_TRUE(Fails(client().StartExtension("1", 9999), Code::kInvalidArgument, "past the limit"));
  Ok(client().ImportModel(Ok(client().ExportModel()).content()));
  EXPECT_TRUE(Fails(client().StartExtension(), Code::kFailedPrecondition, "imported"));
  Ok(client().DeleteImages({"ring/2"}));
  EXPECT_TRUE(Fails(client().StartExtension("1"), Code::kFailedPrecondition, "ring/2"));
}

TEST_F(Runs, ThatHadEveryResultArePublishedOnRestartWithNoWorker) {
  const v1::Model expected = Complete(client().StartRun(Trees(12)));
  coordinator_.reset();
  {
    const auto database = Ok(store::Database::Open(options_.database, store::Access::kWrite));
    const auto origin = Ok(store::ModelStore(*database, "default").FindOrigin(1));
    store::Batch batch;
    store::RunStore::Start({"default", 1}, origin.value_or(store::ModelOrigin()).input(), {},
                           batch);
    Ok(database->Write(batch));
  }
  Restart();
  EXPECT_EQ(Ok(client().GetModel("2")).fingerprint(), expected.fingerprint());
}

// If this fails, tasks give other results than they did: raise kAlgorithmVersion with it.
TEST_F(Runs, GiveTheModelsOfThisAlgorithmVersion) {
  // At this size no library resizes them.
  Ok(client().DeleteCollection());
  Random random = Seeded(1);
  for (int i = 0; i < 12; ++i) {
    const std::string_view shape = kShapes[i % kShapes.size()];
    Ok(client().AddImages(
        {NewImage(std::to_string(i), shape, imaging::EncodePng(Shape(shape, 128, random)))}));
  }
  EXPECT_THAT(Complete(client().StartRun(Trees(5))).fingerprint(),
              testing::StartsWith("8beaed2ca0bad72c"));
  EXPECT_THAT(Complete(client().StartRun(PaperTrees(5))).fingerprint(),
              testing::StartsWith("95d82195f268c83d"));
}

}  // namespace
}  // namespace bocage::test
