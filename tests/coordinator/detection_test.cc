// What a detector learns, through the whole service.
#include <algorithm>

#include "core/base/reason.h"
#include "core/image/geometry.h"
#include "core/image/resize.h"
#include "imaging/decode.h"
#include "imaging/encode.h"
#include "imaging/vips.h"
#include "tests/fixtures/history.h"
#include "tests/fixtures/served.h"
#include "tests/imaging/saved.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

struct Placed {
  std::string_view label;
  int left;
  int top;
  int side;
};

Box FrameOf(int left, int top, int width, int height) {
  return Box::Between(static_cast<float>(left), static_cast<float>(top),
                      static_cast<float>(left + width), static_cast<float>(top + height));
}

Box FrameOf(const v1::Region& box) { return FrameOf(box.x(), box.y(), box.width(), box.height()); }

Box FrameOfInk(const Picture& on_black) {
  int top = 0;
  int width = 0;
  int height = 0;
  const int left = imaging::AsVips(on_black).find_trim(
      &top, &width, &height, vips::VImage::option()->set("background", std::vector{0.0}));
  return FrameOf(left, top, width, height);
}

// Whether these are the scene's objects, and all of them, in a picture `scale` times as large.
testing::AssertionResult AreFound(const std::vector<Placed>& placed, const v1::Detections& scene,
                                  int scale = 1) {
  const auto is_found = [&](const Placed& one) {
    return std::ranges::any_of(scene.objects(), [&](const v1::DetectedObject& object) {
      return object.label() == one.label &&
             IoU(FrameOf(object.box()), FrameOf(scale * one.left, scale * one.top, scale * one.side,
                                                scale * one.side)) > 0.6;
    });
  };
  if (scene.objects_size() == std::ssize(placed) && std::ranges::all_of(placed, is_found)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << scene.ShortDebugString();
}

class Detecting : public Served {
 protected:
  Detecting() {
    std::vector<v1::NewImage> images;
    for (int i = 0; i < 20; ++i) {
      const std::string_view shape = kShapes[i % kShapes.size()];
      images.push_back(NewImage(fmt::format("{}/{}", shape, i), shape,
                                imaging::EncodePng(Shape(shape, 128, random_))));
      images.push_back(NewImage(fmt::format("room/{}", i), "", ClutterPng(i)));
      (*images.back().mutable_metadata())["use"] = "background";
    }
    Ok(client().AddImages(std::move(images)));
  }

  v1::Model Complete(const StatusOr<v1::TrainingRun>& run, int threads = 2) const {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = threads});
    return Ok(client().AwaitRun(Ok(run).name()));
  }

  Picture SceneOf(const std::vector<Placed>& placed) {
    Picture scene = Clutter(480, 360, random_);
    for (const auto& [label, left, top, side] : placed) Paint(label, left, top, side, scene);
    return scene;
  }

  v1::Detections Find(std::string file, const v1::DetectOptions& options = {}) const {
    return Ok(client().Detect(std::move(file), options)).detections();
  }

  v1::Detections Find(const Picture& scene, const v1::DetectOptions& options = {}) const {
    return Find(imaging::EncodePng(scene), options);
  }

  void ExpectNothingInBlanks() const {
    for (const Picture& odd :
         {Picture(1, 1), Picture(5000, 1), Picture(1, 5000, 3), Picture(640, 480)}) {
      EXPECT_EQ(Find(odd).objects_size(), 0);
    }
  }

  void ExpectSeveralHiddenAndNone() {
    const std::vector<Placed> several = {{"ring", 20, 20, 90},
                                         {"ring", 112, 30, 90},
                                         {"cross", 250, 140, 200},
                                         {"wedge", 40, 220, 110}};
    EXPECT_TRUE(AreFound(several, Find(SceneOf(several))));

    const std::vector<Placed> one = {{"ring", 150, 100, 150}};
    Picture hidden = SceneOf(one);
    std::fill(hidden.Row(215), hidden.Row(hidden.height), 90);
    EXPECT_TRUE(AreFound(one, Find(hidden)));

    int alarms = 0;
    for (int i = 0; i < 20; ++i) alarms += Find(SceneOf({})).objects_size();
    EXPECT_LE(alarms, 2);
    ExpectNothingInBlanks();
  }

  void ExpectBoxesInTheUprightOriginal() {
    const std::vector<Placed> placed = {{"cross", 300, 40, 120}, {"wedge", 30, 180, 150}};
    const Picture large = Resize(SceneOf(placed), 10 * 480, 10 * 360);
    vips::VImage sideways = imaging::AsVips(large).rot270().copy();
    sideways.set(VIPS_META_ORIENTATION, 6);
    const v1::Detections found = Find(Save(sideways, ".jpg"));
    EXPECT_EQ(found.width(), large.width);
    EXPECT_TRUE(AreFound(placed, found, 10));
  }

  void ExpectOptionsToBeHeeded() {
    const std::vector<Placed> placed = {{"cross", 60, 60, 40}, {"ring", 250, 100, 180}};
    const Picture scene = SceneOf(placed);
    v1::DetectOptions options;
    options.set_min_size(36);
    EXPECT_TRUE(AreFound(placed, Find(scene, options)));
    options.set_min_size(150);
    EXPECT_TRUE(AreFound({placed[1]}, Find(scene, options)));

    options.clear_min_size();
    options.set_min_confidence(0);
    options.set_draw(true);
    const auto batch =
        Ok(client().BatchDetect({"not a picture", imaging::EncodePng(scene)}, options));
    EXPECT_THAT(batch.detections(0).error().message(), HasSubstr("not a JPEG"));
    const v1::Detections& all = batch.detections(1);
    EXPECT_EQ(all.DebugString(), Find(scene, options).DebugString());
    EXPECT_GT(all.objects_size(), 2);
    EXPECT_TRUE(
        std::ranges::is_sorted(all.objects(), std::greater(), &v1::DetectedObject::confidence));
    EXPECT_EQ(Ok(imaging::DecodeImage(all.drawing())).picture.channels, 3);
  }

  Random random_ = Seeded(1);
};

TEST_F(Detecting, FindsAndNamesWhatScenesHold) {
  const v1::Model model = Complete(client().StartRun(Trees(60)));
  EXPECT_EQ(model.detector().background_count(), 20);
  EXPECT_EQ(model.detector().unseparated_count(), 0);
  ExpectSeveralHiddenAndNone();
  ExpectBoxesInTheUprightOriginal();
  ExpectOptionsToBeHeeded();

  const Picture scene = SceneOf({{"ring", 20, 20, 90}});
  const std::string answer = Find(scene).DebugString();
  OnEveryTarget([&] { EXPECT_EQ(Find(scene).DebugString(), answer); });
  const Client other = client("other");
  EXPECT_TRUE(Ok(other.ImportModel(Ok(client().ExportModel()).content())).has_detector());
  EXPECT_EQ(Ok(other.Detect(imaging::EncodePng(scene))).detections().DebugString(), answer);
}

TEST_F(Detecting, FindsObjectsAtAnyAngleIfAskedTo) {
  v1::TrainingOptions options = Trees(60);
  options.set_ignore_rotation(true);
  Complete(client().StartRun(options));
  ExpectNothingInBlanks();
  // So few trees are never sure of a bare triangle.
  v1::DetectOptions lenient;
  lenient.set_min_confidence(0.2F);
  for (const double degrees : {0, 40, 100, 160, 225, 290}) {
    SCOPED_TRACE(degrees);
    const auto turned = [&](const Picture& picture) {
      const vips::VImage all = imaging::AsVips(picture).rotate(degrees);
      return imaging::Render(all.gravity(VIPS_COMPASS_DIRECTION_CENTRE, 420, 420));
    };
    Picture scene = Clutter(600, 600, random_);
    Picture alone(600, 600);
    for (Picture* picture : {&scene, &alone}) Paint("wedge", 290, 200, 130, *picture);
    const v1::Detections found = Find(turned(scene), lenient);
    ASSERT_EQ(found.objects_size(), 1);
    EXPECT_EQ(found.objects(0).label(), "wedge");
    EXPECT_GT(IoU(FrameOf(found.objects(0).box()), FrameOfInk(turned(alone))), 0.7);
  }
}

// If the fingerprint changes, tasks give other results than they did: raise kAlgorithmVersion.
TEST_F(Detecting, ARunOutlastsItsBackgroundsAndARestartAndGivesTheModelOfThisVersion) {
  const v1::TrainingRun run = Ok(client().StartRun(Trees(5)));
  Ok(client().DeleteImages({"room/0", "room/1"}));
  EXPECT_THAT(FindDamage(client()), testing::IsEmpty());
  {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 1});
    Await([&] { return Ok(client().GetRun(run.name())).completed_tasks() >= 3; });
  }
  Restart();
  EXPECT_THAT(Complete(run).fingerprint(), testing::StartsWith("b6242f3c940dc0f2"));
  EXPECT_THAT(FindDamage(client()), testing::IsEmpty());
  EXPECT_TRUE(Fails(client().StartExtension(), Code::kFailedPrecondition, "room/"));
}

TEST_F(Detecting, ClassifiesAsWithoutBackgroundsAndKeepsItsDetectorWhenExtended) {
  const std::string scene = imaging::EncodePng(SceneOf({{"ring", 20, 20, 200}}));
  std::vector<std::string> labelled;
  Ok(client().ListImages({}, [&](const v1::Image& image) {
    if (!image.label().empty()) labelled.push_back(image.id());
  }));
  EXPECT_FALSE(
      Complete(client().StartRun(Trees(5), labelled, {}, /*no_detector=*/true)).has_detector());
  EXPECT_TRUE(Is(client().Detect(scene).status(), reason::kNoDetector));
  const std::string plain = Ok(client().Classify(scene)).classification().DebugString();

  Complete(client().StartRun(Trees(5), labelled, {"room/3"}));
  EXPECT_EQ(Ok(client().Classify(scene)).classification().DebugString(), plain);
  v1::DetectOptions all;
  all.set_min_confidence(0);
  const std::string found = Find(scene, all).DebugString();
  EXPECT_EQ(Complete(client().StartExtension()).tree_count(), 165);
  EXPECT_EQ(Find(scene, all).DebugString(), found);
}

TEST_F(Detecting, ALabelThatIsGivenOutranksTheMarkOfABackgroundAndAFoldersDoesNot) {
  v1::NewImage by_folder = NewImage("room/0", "room", ClutterPng(0));
  by_folder.set_keep_label(true);
  Ok(client().AddImages({by_folder}));
  EXPECT_EQ(Ok(client().StartRun()).image_count(), 20);
  Ok(client().AddImages({NewImage("room/0", "room", ClutterPng(0))}));
  EXPECT_EQ(Ok(client().StartRun()).image_count(), 21);
  EXPECT_EQ(Ok(client().StartRun({}, {}, {"room/0"})).image_count(), 20);
}

TEST_F(Detecting, RefusesWhatItCannotUse) {
  EXPECT_TRUE(Fails(client().StartRun(PaperTrees(5), {}, {"room/1"}), Code::kInvalidArgument,
                    "only the anchored"));
  EXPECT_FALSE(Complete(client().StartRun(PaperTrees(1))).has_detector());
  EXPECT_TRUE(Fails(client().StartRun({}, {}, {"absent"}), Code::kInvalidArgument, "absent"));
  EXPECT_TRUE(Fails(client().StartRun({}, {"cross/0", "ring/1"}, {"ring/1"}),
                    Code::kInvalidArgument, "class 'ring'"));
  for (const float confidence : {-0.1F, 50.0F, NAN}) {
    v1::DetectOptions options;
    options.set_min_confidence(confidence);
    EXPECT_TRUE(Fails(client().Detect("", options), Code::kInvalidArgument, "min_confidence"));
  }
  v1::DetectOptions drawn;
  drawn.set_draw(true);
  EXPECT_TRUE(Fails(client().BatchDetect(std::vector<std::string>(101), drawn),
                    Code::kInvalidArgument, "100"));

  std::vector<v1::NewImage> classes(253);
  for (int i = 0; i < std::ssize(classes); ++i) {
    classes[i] =
        NewImage(std::to_string(i), std::to_string(i), imaging::EncodePng(Noise(4, 4, 1, random_)));
  }
  Ok(client().AddImages(std::move(classes)));
  EXPECT_TRUE(
      Fails(client().StartRun({}, {}, {"room/1"}), Code::kFailedPrecondition, "limit of 256"));
}

}  // namespace
}  // namespace bocage::test
