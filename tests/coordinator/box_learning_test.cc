// What a detector learns from scenes with boxes, through the whole service.
#include <algorithm>

#include "core/base/reason.h"
#include "core/learning/detection_metrics.h"
#include "imaging/encode.h"
#include "tests/fixtures/history.h"
#include "tests/fixtures/served.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

struct Painted {
  Picture picture;
  v1::Annotation annotation;
};

v1::NewImage NewScene(int number, const Painted& scene) {
  v1::NewImage image =
      NewImage(fmt::format("scene/{}", number), "", imaging::EncodePng(scene.picture));
  *image.mutable_annotation() = scene.annotation;
  return image;
}

class LearningBoxes : public Served {
 protected:
  // Rows of objects that touch, with gaps.
  Painted PaintScene(const std::vector<std::string>& labels, int side, int width, int height) {
    Painted scene{Clutter(width, height, random_)};
    for (int top = random_.Below(side); top + side <= height; top += 2 * side) {
      for (int left = random_.Below(side); left + side <= width; left += side) {
        if (random_.Chance(0.6)) continue;
        v1::LabelledBox& box = *scene.annotation.add_boxes();
        box.set_label(labels[random_.Below(labels.size())]);
        box.set_x(static_cast<float>(left));
        box.set_y(static_cast<float>(top));
        box.set_width(static_cast<float>(side));
        box.set_height(static_cast<float>(side));
        Paint(box.label(), left, top, side, scene.picture);
      }
    }
    return scene;
  }

  void AddScenes(int count, const std::vector<std::string>& labels, int side) {
    std::vector<v1::NewImage> images;
    images.reserve(count);
    for (int i = 0; i < count; ++i) {
      images.push_back(NewScene(i, PaintScene(labels, side, 8 * side, 6 * side)));
    }
    Ok(client().AddImages(std::move(images)));
  }

  void AddCutouts(const std::vector<std::string>& labels) {
    for (int i = 0; i < 16; ++i) {
      const std::string& label = labels[i % labels.size()];
      Ok(client().AddImages({NewImage(fmt::format("{}/{}", label, i), label,
                                      imaging::EncodePng(Shape(label, 96, random_)))}));
    }
  }

  v1::Model Complete(const StatusOr<v1::TrainingRun>& run, int threads = 2) const {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = threads});
    return Ok(client().AwaitRun(Ok(run).name()));
  }

  v1::Detections Find(const Picture& scene) const {
    return Ok(client().Detect(imaging::EncodePng(scene))).detections();
  }

  DetectionMetrics::Score ScoreOn(const Painted& scene) const {
    const auto number = [](const std::string& label) {
      return static_cast<int>(std::ranges::find(kShapes, label) - kShapes.begin());
    };
    const auto place = [](const auto& box) {
      return Box::Between(box.x(), box.y(), box.x() + box.width(), box.y() + box.height());
    };
    std::vector<DetectionMetrics::Truth> truths;
    for (const auto& box : scene.annotation.boxes())
      truths.push_back({number(box.label()), place(box)});
    std::vector<DetectionMetrics::Found> found;
    const v1::Detections answer = Find(scene.picture);
    for (const auto& object : answer.objects())
      found.push_back({number(object.label()), object.confidence(), place(object.box())});
    DetectionMetrics metrics;
    metrics.AddScene(truths, found);
    return metrics.Total();
  }

  Random random_ = Seeded(1);
};

TEST_F(LearningBoxes, AddingASceneAgainKeepsACorrectionUntilItsOwnBoxesChange) {
  const Painted scene = PaintScene({"ring"}, 30, 240, 180);
  v1::NewImage image = NewScene(0, scene);
  const auto label_once_added = [&] {
    Ok(client().AddImages({image}));
    return Ok(client().GetImage("scene/0")).image().annotation().boxes(0).label();
  };
  EXPECT_EQ(label_once_added(), "ring");
  v1::BatchUpdateImagesRequest correction;
  correction.add_ids("scene/0");
  *correction.mutable_annotation() = scene.annotation;
  correction.mutable_annotation()->mutable_boxes(0)->set_label("washer");
  Ok(client().UpdateImages(correction));
  EXPECT_EQ(label_once_added(), "washer");
  image.mutable_annotation()->mutable_boxes(0)->set_label("hoop");
  EXPECT_EQ(label_once_added(), "hoop");
}

TEST_F(LearningBoxes, CountsSmallTouchingObjectsOfOneClassInAScenePastOneTile) {
  AddScenes(28, {"ring"}, 15);
  const v1::Model model = Complete(client().StartRun(Trees(20)));
  EXPECT_EQ(model.image_count(), 28);
  EXPECT_EQ(model.detector().scene_count(), 28);
  EXPECT_EQ(model.detector().estimate().scene_count(), 4);
  EXPECT_GT(model.detector().estimate().map50(), 0.9);
  EXPECT_FALSE(model.has_estimate());

  const DetectionMetrics::Score score = ScoreOn(PaintScene({"ring"}, 15, 600, 480));
  EXPECT_GT(score.objects, 200);
  EXPECT_GT(score.recall(), 0.95);
  EXPECT_GT(score.precision(), 0.95);
  for (const Picture& empty :
       {Picture(1, 1), Noise(500, 1, 3, random_), Picture(64, 48), Clutter(120, 90, random_)}) {
    EXPECT_EQ(Find(empty).objects_size(), 0);
  }

  const Picture scene = PaintScene({"ring"}, 15, 120, 90).picture;
  const std::string answer = Find(scene).DebugString();
  OnEveryTarget([&] { EXPECT_EQ(Find(scene).DebugString(), answer); });
  const Client other = client("other");
  EXPECT_TRUE(Ok(other.ImportModel(Ok(client().ExportModel()).content())).has_detector());
  EXPECT_EQ(Ok(other.Detect(imaging::EncodePng(scene))).detections().DebugString(), answer);
  EXPECT_TRUE(Is(client().Classify(imaging::EncodePng(scene)).status(), reason::kNoClassifier));
  EXPECT_TRUE(Fails(client().StartExtension(), Code::kFailedPrecondition, "only a detector"));
}

TEST_F(LearningBoxes, MixesBoxesWithCutoutsAndStillClassifies) {
  AddScenes(20, {"ring"}, 56);
  AddCutouts({"cross", "wedge"});
  const v1::Model model = Complete(client().StartRun(Trees(40)));
  EXPECT_THAT(model.labels(), testing::ElementsAre("cross", "wedge"));
  EXPECT_GT(ScoreOn(PaintScene({"ring"}, 56, 448, 336)).recall(), 0.8);
  Painted pasted = {Clutter(300, 240, random_)};
  Paint("cross", 100, 80, 70, pasted.picture);
  const v1::Detections found = Find(pasted.picture);
  ASSERT_GE(found.objects_size(), 1);
  EXPECT_EQ(found.objects(0).label(), "cross");
  Ok(client().Classify(imaging::EncodePng(Shape("cross", 96, random_))));
  EXPECT_FALSE(Complete(client().StartRun(Trees(5), {}, {}, /*no_detector=*/true)).has_detector());
}

// If the fingerprint changes, tasks give other results than they did: raise kAlgorithmVersion.
TEST_F(LearningBoxes, ARunOutlastsItsScenesAndARestartAndGivesTheModelOfThisVersion) {
  AddScenes(8, {"ring", "cross"}, 60);
  const std::string fingerprint = Complete(client().StartRun(Trees(5)), 3).fingerprint();
  EXPECT_THAT(fingerprint, testing::StartsWith("112fb52e4b550340"));
  const v1::TrainingRun run = Ok(client().StartRun(Trees(5)));
  Ok(client().DeleteImages({"scene/0", "scene/1"}));
  EXPECT_THAT(FindDamage(client()), testing::IsEmpty());
  Restart();
  EXPECT_EQ(Complete(run, 1).fingerprint(), fingerprint);
  EXPECT_THAT(FindDamage(client()), testing::IsEmpty());
}

TEST_F(LearningBoxes, ScenesOfANamedGroupAreHeldOutTogether) {
  std::vector<v1::NewImage> images;
  for (int i = 0; i < 12; ++i) {
    images.push_back(NewScene(i, PaintScene({"ring"}, 30, 360, 270)));
    (*images.back().mutable_metadata())["group"] = fmt::format("day {}", i % 4);
  }
  Ok(client().AddImages(std::move(images)));
  EXPECT_EQ(Complete(client().StartRun(Trees(5))).detector().estimate().scene_count(), 3);
}

TEST_F(LearningBoxes, FramesOfOneSceneAreHeldOutTogether) {
  std::vector<v1::NewImage> images;
  for (int place = 0; place < 4; ++place) {
    Painted scene = PaintScene({"ring"}, 30, 360, 270);
    for (int frame = 0; frame < 3; ++frame) {
      Paint("cross", 20 * frame, 0, 16, scene.picture);
      images.push_back(NewScene(3 * place + frame, scene));
    }
  }
  Ok(client().AddImages(std::move(images)));
  EXPECT_EQ(Complete(client().StartRun(Trees(5))).detector().estimate().scene_count(), 3);
}

TEST_F(LearningBoxes, OneSceneTrainsWithNoEstimateAndThePapersPresetIsRefused) {
  AddScenes(1, {"ring"}, 20);
  EXPECT_TRUE(Fails(client().StartRun(PaperTrees(1)), Code::kInvalidArgument, "only the anchored"));
  EXPECT_FALSE(Complete(client().StartRun(Trees(5))).detector().has_estimate());
}

}  // namespace
}  // namespace bocage::test
