// A collection with a backbone, through the whole service.
#include <algorithm>

#include "core/base/reason.h"
#include "core/learners/rcnn/detector.h"
#include "core/learning/model.h"
#include "core/learning/model_file.h"
#include "imaging/encode.h"
#include "tests/fixtures/served.h"
#include "tests/fixtures/tiny_backbone.h"
#include "worker/link.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

class WithBackbone : public Served {
 protected:
  static v1::SetBackboneRequest RequestOf(const TinyBackbone& backbone) {
    v1::SetBackboneRequest request;
    request.set_content(backbone.Make().SerializeAsString());
    request.set_preprocessor_config(TinyBackbone::Config());
    request.set_title("tiny");
    return request;
  }

  v1::Backbone Set(const TinyBackbone& backbone = {}) const {
    v1::Backbone set = Ok(client().SetBackbone(RequestOf(backbone)));
    Ok(client().Reindex());
    return set;
  }

  v1::Model Train(const v1::TrainingOptions& options = Trees(10),
                  std::vector<std::string> backgrounds = {}) const {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 2});
    return Ok(client().Train(options, {}, nullptr, std::move(backgrounds)));
  }

  static std::string Opinion(const Client& asked) {
    return Ok(asked.Classify(ShapePng("wedge", 77))).classification().DebugString();
  }

  static std::string Ranking(const Client& asked) {
    return Ok(asked.Search(FileQuery(ShapePng("ring", 50)))).result().DebugString();
  }

  // Checks it too.
  size_t DatabaseBytes() const {
    Ok(client().CheckDatabase([](const v1::CheckDatabaseResponse& found) {
      EXPECT_EQ(found.damage_size(), 0) << found.DebugString();
    }));
    size_t bytes = 0;
    Ok(client().BackUpDatabase([&](std::string_view some) {
      bytes += some.size();
      return OkStatus();
    }));
    return bytes;
  }
};

TEST_F(WithBackbone, ClassifiesExplainsAndTellsStrangers) {
  AddShapes(8);
  Train();
  const std::string alone = Opinion(client());
  for (const auto output : {TinyBackbone::Output::kMap, TinyBackbone::Output::kTokens}) {
    const v1::Backbone backbone = Set({output});
    const v1::Model model = Train();
    EXPECT_EQ(model.backbone().digest(), backbone.digest());
    EXPECT_GT(model.estimate().accuracy(), 0.8);
    EXPECT_NE(Opinion(client()), alone);
    v1::ClassifyOptions options;
    options.set_explain(true);
    for (const std::string_view shape : kShapes) {
      const auto answer = Ok(client().Classify(ShapePng(shape, 99), options)).classification();
      EXPECT_EQ(answer.label(), shape);
      EXPECT_THAT(answer.explanation(), testing::StartsWith("\x89PNG"));
    }
    Random random = Seeded(2);
    EXPECT_TRUE(Ok(client().Classify(imaging::EncodePng(Blobs(96, 96, 3, random))))
                    .classification()
                    .unknown());
  }
  EXPECT_FALSE(Train(PaperTrees(2)).has_backbone());
}

TEST_F(WithBackbone, StoredVectorsGiveTheModelThatWorkersWould) {
  AddShapes(9);
  options_.lease_time = std::chrono::hours(1);
  Restart();
  // The coordinator leaves the indexing to this worker, which does none.
  worker::Link idle(coordinator_->ConnectWorker(), 1);
  Ok(idle.Renew({}));
  Ok(client().SetBackbone(RequestOf({})));
  const v1::TrainingRun from_pictures = Ok(client().StartRun(Trees(10)));
  EXPECT_EQ(from_pictures.completed_tasks(), 0);
  const std::string fingerprint = Train().fingerprint();
  Ok(idle.Leave());
  Ok(client().Reindex());
  EXPECT_EQ(Ok(client().StartRun(Trees(10))).completed_tasks(), 2);
  EXPECT_EQ(Train().fingerprint(), fingerprint);
}

TEST_F(WithBackbone, SearchFollowsTheBackboneAsItIsSetChangedAndRemoved) {
  AddShapes(4);
  const std::string without = Ranking(client());
  Set();
  const std::string by_first = Ranking(client());
  EXPECT_NE(by_first, without);
  EXPECT_EQ(Ok(client().Search(FileQuery(ShapePng("cross", 2)))).result().matches(0).image().id(),
            "cross/2");
  Set({.seed = 1});
  EXPECT_THAT(Ranking(client()), testing::AllOf(testing::Ne(by_first), testing::Ne(without)));
  Set();
  Restart();
  EXPECT_EQ(Ranking(client()), by_first);
  Ok(client().DeleteBackbone());
  EXPECT_EQ(Ranking(client()), without);
  EXPECT_TRUE(Fails(client().DeleteBackbone(), Code::kNotFound, "has no backbone"));
}

TEST_F(WithBackbone, IndexesTheImagesOfACollectionThatHadItBeforeItWasDeleted) {
  Set();
  AddShapes(1);
  Ok(client().DeleteCollection());
  AddShapes(2);
  options_.lease_time = std::chrono::hours(1);
  Restart();
  worker::Link idle(coordinator_->ConnectWorker(), 1);
  Ok(idle.Renew({}));
  Ok(client().SetBackbone(RequestOf({})));
  EXPECT_EQ(Ok(client().GetCollection()).unindexed_count(), 2 * kShapes.size());
}

TEST_F(WithBackbone, IsStoredOnceAndForAsLongAsAnythingUsesIt) {
  AddShapes(3);
  const size_t size = Set().size_bytes();
  const v1::TrainingRun run = Ok(client().StartRun(Trees(5)));
  Ok(client().DeleteBackbone());
  {
    const worker::Worker worker(coordinator_->ConnectWorker(), {});
    EXPECT_TRUE(Ok(client().AwaitRun(run.name())).has_backbone());
  }
  const std::string opinion = Opinion(client());
  Restart();
  EXPECT_EQ(Opinion(client()), opinion);
  const size_t before = DatabaseBytes();
  Set();
  EXPECT_LT(DatabaseBytes(), before + size);  // The images gain their features.
  Ok(client().DeleteBackbone());

  Train(PaperTrees(1));
  const size_t with_model = DatabaseBytes();
  const size_t model_size = Ok(client().GetModel("1")).size_bytes();
  Ok(client().DeleteModel("1"));
  EXPECT_LT(DatabaseBytes(), with_model - model_size - size);
}

TEST_F(WithBackbone, AnExportedModelAndAReplicaCarryIt) {
  Set();
  AddShapes(3);
  const v1::Model model = Train();
  const std::string file = Ok(client().ExportModel()).content();
  Ok(client("other").ImportModel(file));
  EXPECT_EQ(Opinion(client("other")), Opinion(client()));
  EXPECT_EQ(Ok(client("other").GetModel()).fingerprint(), model.fingerprint());
  EXPECT_TRUE(Ok(client("other").ExportModel()).content() == file);
  EXPECT_FALSE(Ok(client("other").GetCollection()).has_backbone());

  std::string altered = file;
  altered[file.size() - 100] ^= 1;
  for (const std::string& damaged :
       {altered, file.substr(0, file.size() - 5), std::string(ModelFile::Split(file).model)})
    EXPECT_TRUE(Fails(client("third").ImportModel(damaged), Code::kInvalidArgument, "damaged"));
  EXPECT_TRUE(Is(client("third").GetCollection().status(), reason::kCollectionNotFound));

  const auto replica = Ok(coordinator::Coordinator::Start(
      {.database = scratch_ / "copy", .listen = "127.0.0.1:0", .follow = address_}));
  const Client reader(fmt::format("127.0.0.1:{}", replica->port()));
  const auto has_caught_up = [&] {
    return reader.GetCollection().value_or(v1::Collection()).DebugString() ==
           Ok(client().GetCollection()).DebugString();
  };
  for (const uint64_t seed : {0, 1}) {
    Set({.seed = seed});
    Await(has_caught_up);
    EXPECT_EQ(Ranking(reader), Ranking(client()));
    EXPECT_EQ(Opinion(reader), Opinion(client()));
  }
}

TEST_F(WithBackbone, ARefusedOneChangesNothing) {
  v1::SetBackboneRequest bad = RequestOf({});
  bad.set_content("not a model");
  EXPECT_TRUE(Fails(client().SetBackbone(bad), Code::kInvalidArgument, "not an ONNX model"));
  EXPECT_THAT(Ok(client().ListCollections()), testing::IsEmpty());
  const v1::Backbone good = Set();
  EXPECT_FALSE(client().SetBackbone(bad).ok());
  EXPECT_EQ(Ok(client().GetCollection()).backbone().digest(), good.digest());
  Ok(client().DeleteCollection());
  AddShapes(1);
  EXPECT_FALSE(Ok(client().GetCollection()).has_backbone());
}

TEST_F(WithBackbone, DetectsFromCutouts) {
  Set({.takes_any_size = false});
  Random random = Seeded(3);
  const auto tinted = [](const Picture& grey) {
    Picture colour(grey.width, grey.height, 3);
    for (size_t i = 0; i < colour.pixels.size(); ++i)
      colour.pixels[i] = grey.pixels[i / 3] / (1 + int{i % 3 == 2});
    return imaging::EncodePng(colour);
  };
  std::vector<v1::NewImage> images;
  std::vector<std::string> backgrounds;
  for (int i = 0; i < 16; ++i) {
    const std::string_view shape = kShapes[i % 2];
    images.push_back(
        NewImage(fmt::format("{}/{}", shape, i), shape, tinted(Shape(shape, 96, random))));
    images.push_back(NewImage(backgrounds.emplace_back(std::to_string(i)), "",
                              tinted(Clutter(200, 150, random))));
  }
  Ok(client().AddImages(std::move(images)));
  Train(Trees(40), backgrounds);
  const std::string file = Ok(client().ExportModel()).content();
  EXPECT_FALSE(
      Ok(Model::Parse(ModelFile::Split(file).model)).Find<rcnn::Detector>()->backbone().empty());

  Picture scene = Clutter(320, 240, random);
  Paint("ring", 170, 60, 90, scene);
  const v1::Detections found = Ok(client().Detect(tinted(scene))).detections();
  ASSERT_GE(found.objects_size(), 1);
  EXPECT_EQ(found.objects(0).label(), "ring");
  EXPECT_NEAR(found.objects(0).box().x(), 170, 15);
  EXPECT_NEAR(found.objects(0).box().height(), 90, 20);
}

}  // namespace
}  // namespace bocage::test
