#include "tests/fixtures/engine.h"

#include <future>

#include "core/base/reason.h"
#include "core/features/embedding/extractor.h"
#include "core/learning/learner.h"
#include "engine/classify.h"
#include "engine/indexing/reindex.h"
#include "engine/indexing/stored_features.h"
#include "engine/limits.h"
#include "imaging/encode.h"
#include "store/keys.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using engine::NeverCancelled;
using Outcome = engine::AddResult::Outcome;

class EngineAlone : public WithEngine {
 protected:
  void AddShapes(int each) const {
    for (const std::string_view shape : kShapes) {
      for (int i = 0; i < each; ++i)
        Add(fmt::format("{}/{}", shape, i), ShapePng(shape, i), std::string(shape));
    }
  }

  void Train() const {
    engine::Scheduler& scheduler = engine_->scheduler();
    engine::TrainingRequest request;
    request.options.set_trees(5);
    Ok(engine_->trainer().Start(*collection_, request, NeverCancelled));
    const store::ImageStore images = collection_->images();
    const PictureSource fetch = [&](auto digests, const auto& take) {
      for (const std::string& digest : digests)
        take(Ok(imaging::UnpackPicture(Ok(images.GetPicture(digest)))));
      return OkStatus();
    };
    InputCache cache;
    while (!collection_->models().ActiveNumber().ok()) {
      const auto leased =
          Ok(scheduler.Lease({"alone", 1}, std::chrono::minutes(1), NeverCancelled));
      if (!leased) FAIL() << "no task came";
      const engine::LeasedTask& task = *leased;
      Ok(scheduler.Finish("alone", task.id,
                          RunTask({task.id.name,
                                   task.input,
                                   {task.needed_results.begin(), task.needed_results.end()},
                                   fetch,
                                   cache,
                                   task.group})));
    }
  }

  // Behind the engine's back, as damage or another release would.
  void Overwrite(const std::function<void(const store::ImageStore&, store::Batch&)>& stage) {
    store::Batch batch;
    stage(collection_->images(), batch);
    Ok(engine_->database().Write(std::move(batch)));
    Reopen();
  }

  // One image's features become damaged, one's outdated, and one's missing.
  void SpoilFeatures() {
    Overwrite([](const store::ImageStore& images, store::Batch& batch) {
      for (const Extractor& extractor : Extractors()) {
        images.PutFeature(extractor.name, "ring/0", {extractor.version, "damaged"}, batch);
        const std::string other = Ok(images.GetFeature(extractor.name, "wedge/0")).bytes;
        images.PutFeature(extractor.name, "ring/1", {extractor.version + 1, other}, batch);
      }
      for (const store::Table table :
           {store::Table::kSignatures, store::Table::kDescriptors, store::Table::kKeypoints}) {
        batch.Delete(Key(table, "parts", "cross/0"));
      }
    });
  }

  std::vector<std::vector<std::string>> EveryKindOfSearch() const {
    engine::SearchOptions ordered{.feature = kSignatureFeature};
    ordered.measure.options.distance = SignatureDistance::kOrdered;
    std::vector<std::vector<std::string>> found;
    for (const std::string& query :
         {ShapePng("ring", 0), ShapePng("ring", 1), ShapePng("cross", 0)}) {
      found.push_back(Found(query, ordered));
      for (const Extractor& extractor : Extractors())
        found.push_back(Found(query, {extractor.name}));
    }
    return found;
  }

  engine::ReindexProgress Reindex(const engine::ReindexOptions& options = {}) const {
    engine::ReindexProgress last;
    std::vector<std::string> damaged;
    const auto take = [&](const engine::ReindexProgress& progress) {
      std::ranges::copy(progress.damaged_ids, std::back_inserter(damaged));
      last = progress;
    };
    Ok(engine::Reindex(engine_->indexer(), *collection_, options, take, NeverCancelled));
    last.damaged_ids = damaged;
    return last;
  }
};

TEST_F(EngineAlone, TrainsClassifiesAndSearches) {
  AddShapes(4);
  Train();
  const std::string file = ShapePng("wedge", 1);
  const std::string_view view = file;
  const auto answers = Ok(engine::Classify(*collection_, {&view, 1}, {}, NeverCancelled));
  EXPECT_EQ(answers.model, "collections/parts/models/1");
  EXPECT_EQ(Ok(answers.items.front()).top.front().label, "wedge");
  for (const char* feature :
       {kSimilarFeature, kKeypointsFeature, kSignatureFeature, kEmbeddingFeature}) {
    EXPECT_THAT(Found(file, {.feature = feature, .k = 1}), ElementsAre("wedge/1")) << feature;
  }
}

TEST_F(EngineAlone, ASearchComputesWhatIsDamagedOutdatedOrMissingAndStoresIt) {
  AddShapes(2);
  const auto expected = EveryKindOfSearch();
  SpoilFeatures();
  Reopen(store::Access::kRead);
  EXPECT_EQ(EveryKindOfSearch(), expected);
  Reopen();
  EXPECT_EQ(Reindex().reindexed, 0);
}

TEST_F(EngineAlone, ReindexingMendsThemAndNamesAnImageWhosePictureIsLostToo) {
  AddShapes(2);
  SpoilFeatures();
  Overwrite([](const store::ImageStore& images, store::Batch& batch) {
    batch.Delete(Key(store::Table::kPictures, "parts", Ok(images.Get("cross/0")).picture_digest()));
  });
  const engine::ReindexProgress done = Reindex();
  EXPECT_EQ(done.checked, 8);
  EXPECT_EQ(done.reindexed, 2);
  EXPECT_THAT(done.damaged_ids, ElementsAre("cross/0"));
  EXPECT_EQ(Found(ShapePng("ring", 0)).size(), 7);

  EXPECT_EQ(Add("cross/0", ShapePng("cross", 0)), Outcome::kReplaced);
  EXPECT_EQ(Add("cross/0", ShapePng("cross", 0)), Outcome::kUnchanged);
  EXPECT_EQ(Found(ShapePng("cross", 0)).at(0), "cross/0");
  EXPECT_THAT(Reindex().damaged_ids, testing::IsEmpty());
}

TEST_F(EngineAlone, ADamagedPictureFailsNoSearchAndIsMendedByReindexingAndAdding) {
  Random random = Seeded(1);
  const std::string file = imaging::EncodePng(Blobs(96, 96, 1, random));
  Add("photo", file);
  const std::string digest = Ok(collection_->images().Get("photo")).picture_digest();
  Overwrite([&](const store::ImageStore&, store::Batch& batch) {
    batch.Put(Key(store::Table::kPictures, "parts", digest), "damaged");
  });
  EXPECT_THAT(Found(file), ElementsAre("photo"));
  EXPECT_THAT(Found(file, {kKeypointsFeature}), ElementsAre("photo"));
  EXPECT_THAT(Reindex().damaged_ids, testing::IsEmpty()) << "a picture was read with no need";
  EXPECT_THAT(Reindex({.verify_pictures = true}).damaged_ids, ElementsAre("photo"));
  EXPECT_EQ(Add("photo", file), Outcome::kReplaced);
  EXPECT_THAT(Reindex({.verify_pictures = true}).damaged_ids, testing::IsEmpty());
}

TEST_F(EngineAlone, ReindexingMendsCountsThatAreWrongOrUnreadable) {
  AddShapes(2);
  const store::ImageCounts expected = Ok(collection_->Describe(true)).counts;
  for (const std::string& spoilt : {std::string(8, '\1'), std::string("damaged")}) {
    Overwrite([&](const store::ImageStore&, store::Batch& batch) {
      batch.Put(Key(store::Table::kCounts, "parts"), spoilt);
    });
    EXPECT_EQ(Reindex().checked, 8);
    EXPECT_EQ(Ok(collection_->Describe(true)).counts, expected);
  }
}

TEST_F(EngineAlone, ReindexingThatIsCancelledKeepsWhatItDid) {
  constexpr int kImages = 600;
  std::vector<engine::NewImage> images(kImages);
  for (int i = 0; i < kImages; ++i) images[i] = {std::to_string(i), "P2 1 1 255 9\n"};
  Ok(engine::AddImages(*collection_, images, {}, NeverCancelled));
  Overwrite([](const store::ImageStore&, store::Batch& batch) {
    batch.DeletePrefix(Key(store::Table::kDescriptors, "parts"));
  });
  // This worker holds the rest back, so that the call is cancelled part way.
  engine::Scheduler& scheduler = engine_->scheduler();
  scheduler.Renew({"slow", 1}, {});
  std::atomic<int> done = 0;
  auto reindexing = std::async(std::launch::async, [&] {
    return engine::Reindex(
        engine_->indexer(), *collection_, {},
        [&](const auto& progress) { done = progress.reindexed; }, [&] { return done > 0; });
  });
  const auto lease = [&] {
    return Ok(scheduler.Lease({"slow", 1}, std::chrono::minutes(1), NeverCancelled)).value().id;
  };
  lease();
  Ok(scheduler.Finish("slow", lease(), Error(Code::kInternal, "left to the coordinator")));
  EXPECT_EQ(reindexing.get().code(), Code::kCancelled);
  EXPECT_EQ(scheduler.CountTasks().pending, 0);
  scheduler.Dismiss("slow");
  const int rest = Reindex().reindexed;
  EXPECT_GT(rest, 0);
  EXPECT_LE(rest, kImages - done);
  EXPECT_EQ(Reindex().reindexed, 0);
}

TEST_F(EngineAlone, NoWriteWaitsForASearchAndTheNextSearchSeesIt) {
  AddShapes(1);
  Found(ShapePng("ring", 0));
  collection_->indexes()->WithRows([&](const engine::RowMap& rows) {
    std::async(std::launch::async, [&] {
      Add("new", ShapePng("ring", 7));
      Delete("ring/0");
    }).get();
    EXPECT_FALSE(rows.Find("new"));
  });
  EXPECT_THAT(Found(ShapePng("ring", 7)),
              testing::AllOf(testing::Contains("new"), testing::Not(testing::Contains("ring/0"))));
}

TEST_F(EngineAlone, AWaitEndsWithItsCallerAndHoldsUpNoOtherCollection) {
  AddShapes(1);
  const std::shared_ptr<engine::Collection> other = engine_->collections().Open("other");
  const engine::Lock runs = Ok(other->LockRuns(NeverCancelled));
  const engine::Lock writes = Ok(other->LockWrites());
  std::async(std::launch::async, [&] {
    const auto gone = [] { return true; };
    EXPECT_EQ(engine_->trainer().Start(*other, {}, gone).status().code(), Code::kCancelled);
    EXPECT_EQ(other->Delete(gone).code(), Code::kCancelled);
    Ok(engine_->trainer().Start(*collection_, {}, NeverCancelled));
    Ok(engine_->trainer().CancelAll(*collection_, NeverCancelled));
  }).get();
}

TEST_F(EngineAlone, SearchesBesideRandomWritesEndWithTheAnswersOfAFreshStart) {
  AddShapes(2);
  std::atomic<bool> done = false;
  auto searching = std::async(std::launch::async, [&] {
    while (!done) EveryKindOfSearch();
  });
  Random random = Seeded(1);
  for (int i = 0; i < 60; ++i) {
    const std::string id = std::to_string(random.Between(0, 9));
    Add(id, ShapePng(kShapes[i % 4], random.Between(0, 3)));
    if (random.Between(0, 2) == 0) Delete(id);
  }
  done = true;
  searching.get();
  const auto followed = EveryKindOfSearch();
  EXPECT_EQ(Ok(collection_->Describe(true)).counts,
            Ok(store::CountImages(engine_->database(), "parts")));
  Reopen();
  EXPECT_EQ(EveryKindOfSearch(), followed);
}

TEST_F(EngineAlone, AmongOverAThousandTwinsAnswersDoNotDependOnTheOrderOfRows) {
  Random random = Seeded(1);
  const Picture photo = Blobs(96, 96, 1, random);
  Add("first", imaging::EncodePng(photo));
  Found(imaging::EncodePng(photo), {kKeypointsFeature});
  const store::ImageStore images = collection_->images();
  const store::ImageRecord record = Ok(images.Get("first"));
  store::ImageContent content{Ok(images.GetPicture(record.picture_digest()))};
  for (const Extractor& extractor : Extractors())
    content.features[extractor.name] = Ok(images.GetFeature(extractor.name, "first"));
  // Rows follow the order of the writes now, and that of the ids after a restart.
  for (const char* prefix : {"z", "m", "a"}) {
    store::Batch batch;
    for (int i = 0; i < 450; ++i)
      images.Put(fmt::format("{}{}", prefix, i), record, content, batch);
    Ok(collection_->Commit(Ok(collection_->LockWrites()), std::move(batch)));
  }
  Picture edited = photo;
  edited.pixels[0] ^= 1;
  const auto answers = [&] {
    return std::pair(Found(imaging::EncodePng(edited), {kKeypointsFeature}),
                     Found(imaging::EncodePng(edited)));
  };
  const auto before = answers();
  EXPECT_EQ(before.first.size(), 10);
  Reopen();
  EXPECT_EQ(answers(), before);
}

TEST_F(EngineAlone, KeepsNothingOfANameThatWasOnlyAskedForOrOfADeletedCollection) {
  AddShapes(2);
  Train();
  Found(ShapePng("ring", 0), {kEmbeddingFeature});
  const std::weak_ptr<const engine::NamedModel> model =
      Ok(collection_->models().Active(NeverCancelled));
  Ok(collection_->Delete(NeverCancelled));
  EXPECT_TRUE(model.expired());
  for (int i = 0; i < 50; ++i) {
    collection_ = engine_->collections().Open(std::to_string(i));
    EXPECT_THAT(Found(ShapePng("ring", 0)), testing::IsEmpty());
  }
  EXPECT_LE(engine_->collections().size(), 2);
}

TEST_F(EngineAlone, CountsAreReadWithoutTheRecordsAndBoundTheCollection) {
  AddShapes(1);
  Overwrite([](const store::ImageStore&, store::Batch& batch) {
    ByteWriter nearly_full;
    nearly_full.Put(std::array{engine::kMaxImages - 1, 0});
    batch.Put(Key(store::Table::kCounts, "parts"), std::move(nearly_full).Take());
  });
  Add("last", ShapePng("ring", 5), "ring");
  EXPECT_EQ(Ok(collection_->Describe(true)).counts.images, engine::kMaxImages);
  EXPECT_EQ(Ok(collection_->Describe(true)).counts.by_label.at("ring"), 2);
  const std::string file = ShapePng("ring", 6);
  const engine::NewImage image{"one too many", file};
  EXPECT_TRUE(Is(engine::AddImages(*collection_, {&image, 1}, {}, NeverCancelled).status(),
                 reason::kCollectionFull));
  EXPECT_EQ(Add("last", file), Outcome::kReplaced);
}

}  // namespace
}  // namespace bocage::test
