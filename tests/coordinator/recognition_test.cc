// What the default forest learns, through the whole service.
#include <algorithm>
#include <functional>

#include "core/image/resize.h"
#include "core/learning/model.h"
#include "imaging/decode.h"
#include "imaging/encode.h"
#include "tests/fixtures/served.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

using Rgb = std::array<int, 3>;
constexpr Rgb kRed = {255, 50, 50};
constexpr Rgb kGreen = {50, 160, 50};
constexpr Rgb kBlue = {70, 90, 255};

Picture Tinted(const Picture& grey, Rgb colour) {
  Picture tinted(grey.width, grey.height, 3);
  for (size_t i = 0; i < tinted.pixels.size(); ++i)
    tinted.pixels[i] = grey.pixels[i / 3] * colour[i % 3] / 255;
  return tinted;
}

Picture Mirrored(Picture grey) {
  for (int y = 0; y < grey.height; ++y) std::reverse(grey.Row(y), grey.Row(y) + grey.width);
  return grey;
}

Picture QuarterTurned(const Picture& grey) {
  Picture turned(grey.height, grey.width);
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 0; x < grey.width; ++x) turned.Row(x)[grey.height - 1 - y] = grey.Row(y)[x];
  }
  return turned;
}

// Clutter, under a faint weave whose threads lie this far apart. Trees find it hard.
Picture Woven(int period, Random& random) {
  Picture picture = Blobs(160, 160, 3, random);
  const int phase = random.Below(period);
  const bool across = random.Chance(0.5);
  for (size_t i = 0; i < picture.pixels.size(); ++i) {
    const int place = static_cast<int>(across ? i / 3 % 160 : i / 3 / 160) + phase;
    picture.pixels[i] = picture.pixels[i] * 7 / 8 + (2 * (place % period) < period ? 12 : 0);
  }
  return picture;
}

class Recognition : public Served {
 protected:
  using Maker = std::function<Picture()>;

  Picture Draw(std::string_view shape, int side = 80) { return Shape(shape, side, random_); }

  void Teach(std::string_view label, int count, const Maker& make) {
    std::vector<v1::NewImage> images(count);
    for (v1::NewImage& image : images) {
      image = NewImage(fmt::format("{}/{}", label, taught_++), label, imaging::EncodePng(make()));
    }
    Ok(client().AddImages(std::move(images)));
  }

  void TeachShapes(int each, int side = 80) {
    for (const std::string_view shape : kShapes)
      Teach(shape, each, [&] { return Draw(shape, side); });
  }

  v1::Model Train(const v1::TrainingOptions& options = {}) const {
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 2});
    return Ok(client().Train(options));
  }

  v1::Classification Ask(const Picture& picture) const {
    return Ok(client().Classify(imaging::EncodePng(picture))).classification();
  }

  // How many of ten new pictures get this label, and are not called unknown.
  int Recognised(std::string_view label, const Maker& make) const {
    int right = 0;
    for (int i = 0; i < 10; ++i) {
      const v1::Classification answer = Ask(make());
      right += int{answer.label() == label && !answer.unknown()};
    }
    return right;
  }

  Random random_ = Seeded(1);
  int taught_ = 0;
};

TEST_F(Recognition, KnowsItsClassesAtAnySizeAndNothingElse) {
  TeachShapes(8);
  const v1::Model model = Train();
  EXPECT_EQ(model.tree_count(), 160);
  EXPECT_EQ(model.estimate().accuracy(), 1);
  EXPECT_EQ(model.estimate().image_count(), 32);
  for (const std::string_view shape : kShapes) {
    EXPECT_EQ(Recognised(shape, [&] { return Draw(shape); }), 10);
    EXPECT_EQ(Ask(Resize(Draw(shape, 900), 1200, 500)).label(), shape);
  }
  Picture blank(80, 80);
  for (const int level : {0, 20, 128, 255}) {
    std::ranges::fill(blank.pixels, level);
    EXPECT_TRUE(Ask(blank).unknown()) << level;
  }
  EXPECT_TRUE(Ask(Picture(1, 1)).unknown());
  EXPECT_TRUE(Ask(Draw("dots")).unknown());
  EXPECT_TRUE(Ask(Blobs(200, 150, 3, random_)).unknown());
}

TEST_F(Recognition, LearnsASmallClassBesideALargeOneFromTinyPictures) {
  Teach("ring", 300, [&] { return Draw("ring", 28); });
  Teach("cross", 4, [&] { return Draw("cross", 28); });
  Teach("wedge", 1, [&] { return Draw("wedge", 28); });
  EXPECT_EQ(Train().estimate().image_count(), 304);
  EXPECT_GE(Recognised("cross", [&] { return Draw("cross", 28); }), 9);
  EXPECT_EQ(Ask(Draw("wedge", 28)).label(), "wedge");
}

TEST_F(Recognition, TrainsOnOneImageAClassWithNoEstimate) {
  TeachShapes(1);
  EXPECT_FALSE(Train(Trees(20)).has_estimate());
  EXPECT_EQ(Ask(Draw("ring")).label(), "ring");
}

TEST_F(Recognition, LearnsClassesThatDifferOnlyInColour) {
  const std::map<std::string, Rgb> colours = {{"red", kRed}, {"green", kGreen}, {"blue", kBlue}};
  for (const auto& named : colours)
    Teach(named.first, 8, [&] { return Tinted(Draw("ring"), named.second); });
  Train();
  for (const auto& named : colours) {
    EXPECT_GE(Recognised(named.first, [&] { return Tinted(Draw("ring"), named.second); }), 9);
  }
}

TEST_F(Recognition, KnowsAShapeInANewColour) {
  for (const std::string_view shape : kShapes) {
    for (const Rgb colour : {kRed, kGreen})
      Teach(shape, 4, [&] { return Tinted(Draw(shape), colour); });
  }
  Train();
  for (const std::string_view shape : kShapes) {
    EXPECT_GE(Recognised(shape, [&] { return Tinted(Draw(shape), kBlue); }), 9);
  }
}

TEST_F(Recognition, KeepsMirrorImagesApartByDefault) {
  Teach("right", 8, [&] { return Draw("wedge"); });
  Teach("left", 8, [&] { return Mirrored(Draw("wedge")); });
  Train();
  EXPECT_EQ(Recognised("right", [&] { return Draw("wedge"); }), 10);
  EXPECT_EQ(Recognised("left", [&] { return Mirrored(Draw("wedge")); }), 10);
}

TEST_F(Recognition, IgnoresMirroringOrRotationWhenTold) {
  TeachShapes(6);
  const Maker mirrored = [&] { return Mirrored(Draw("stripes")); };
  const Maker turned = [&] { return QuarterTurned(Draw("wedge")); };
  Train();
  EXPECT_LE(Recognised("stripes", mirrored), 2);
  v1::TrainingOptions options;
  options.set_ignore_mirroring(true);
  Train(options);
  EXPECT_EQ(Recognised("stripes", mirrored), 10);
  EXPECT_LE(Recognised("wedge", turned), 2);
  options.set_ignore_rotation(true);
  Train(options);
  EXPECT_EQ(Recognised("wedge", turned), 10);
}

TEST_F(Recognition, PointsAtAWrongLabelAndWorksHarder) {
  TeachShapes(10, 40);
  Teach("cross", 1, [&] { return Draw("ring", 40); });
  const v1::Model model = Train();
  EXPECT_GT(model.tree_count(), 160);
  ASSERT_EQ(model.estimate().suspects_size(), 1);
  EXPECT_EQ(model.estimate().suspects(0).image_id(), "cross/40");
  EXPECT_EQ(model.estimate().suspects(0).answer(), "ring");
  EXPECT_EQ(model.estimate().confusions(0).image_count(), 1);
}

TEST_F(Recognition, EstimatesChanceForLabelsThatMeanNothing) {
  for (const char* label : {"a", "b"}) Teach(label, 60, [&] { return Blobs(40, 40, 1, random_); });
  EXPECT_NEAR(Train(Trees(40)).estimate().accuracy(), 0.5, 0.15);
  EXPECT_LT(Ask(Blobs(40, 40, 1, random_)).confidence(), 0.7);
}

TEST_F(Recognition, HoldsOutTheShotsOfOneSceneTogether) {
  // The labels mean nothing, but each scene has four shots that overlap.
  for (int scene = 0; scene < 16; ++scene) {
    const Picture whole = Resize(Noise(40, 40, 1, random_), 200, 200);
    Teach(scene % 2 == 0 ? "a" : "b", 4, [&] {
      const imaging::Region region = {random_.Below(30), random_.Below(30), 170, 170};
      return Ok(imaging::Cut({whole, whole.width, whole.height}, region));
    });
  }
  const v1::Estimate estimate = Train(Trees(20)).estimate();
  EXPECT_EQ(estimate.group_count(), 16);
  EXPECT_EQ(estimate.classes(0).group_count(), 8);
  EXPECT_LT(estimate.accuracy(), 0.8);
  EXPECT_THAT(estimate.labels_with_few_groups(), testing::IsEmpty());
}

TEST_F(Recognition, FollowsNamedGroupsWhateverTheyAreCalled) {
  const auto train = [&](const std::string& prefix, int sign) {
    std::vector<v1::NewImage> images;
    for (int i = 0; i < 12; ++i) {
      const std::string_view shape = kShapes[i / 6];
      images.push_back(NewImage(prefix + std::to_string(sign * i), shape, ShapePng(shape, i)));
      // The crosses are all of one session, which also has two of the rings.
      (*images.back().mutable_metadata())["group"] =
          prefix + std::to_string(sign * std::max(i / 2, 3));
    }
    const Client own = client(prefix);
    Ok(own.AddImages(std::move(images)));
    const worker::Worker worker(coordinator_->ConnectWorker(), {.threads = 2});
    return Ok(own.Train(Trees(10)));
  };
  const v1::Model model = train("one", 1);
  EXPECT_EQ(model.estimate().group_count(), 3);
  EXPECT_THAT(model.estimate().labels_with_few_groups(), ElementsAre("cross"));
  EXPECT_EQ(train("other", -1).fingerprint(), model.fingerprint());
}

TEST_F(Recognition, ExplainsWithThePlaceThatDecided) {
  // The classes differ in the left half alone.
  const auto scene = [&](std::string_view shape) {
    Picture picture(160, 80);
    const std::array halves = {Draw(shape), Draw("dots")};
    for (int i = 0; i < 160; ++i)
      std::copy_n(halves[i % 2].Row(i / 2), 80, &picture.pixels[80 * i]);
    return picture;
  };
  for (const char* shape : {"ring", "cross"}) Teach(shape, 8, [&] { return scene(shape); });
  Train();
  v1::ClassifyOptions options;
  options.set_explain(true);
  const auto answer = Ok(client().Classify(imaging::EncodePng(scene("ring")), options));
  const Picture drawn = Ok(imaging::DecodeImage(answer.classification().explanation())).picture;
  std::array<int, 2> glow{};
  for (int i = 0; i < drawn.width * drawn.height; ++i) {
    glow[2 * (i % drawn.width) / drawn.width] += drawn.pixels[3 * i] - drawn.pixels[3 * i + 2];
  }
  EXPECT_GT(glow[0], 5 * glow[1]);
}

TEST_F(Recognition, HasOneFingerprintOnEveryVectorTarget) {
  for (const std::string_view shape : kShapes)
    Teach(shape, 3, [&] { return Tinted(Draw(shape), kRed); });
  const Picture query = Blobs(90, 70, 3, random_);
  const v1::Model expected = Train(Trees(7));
  const std::string answer = Ask(query).DebugString();
  EXPECT_EQ(expected.tree_count(), 7);
  OnEveryTarget([&] {
    EXPECT_EQ(Train(Trees(7)).fingerprint(), expected.fingerprint());
    EXPECT_EQ(Ask(query).DebugString(), answer);
  });
}

// Fisher vectors join the trees where those leave doubt.
class HardRecognition : public Recognition {
 protected:
  static constexpr std::array kPeriods = {4, 6, 8};

  void TeachWeaves(int each) {
    for (const int period : kPeriods)
      Teach(std::to_string(period), each, [&] { return Woven(period, random_); });
  }

  bool HasFisherClassifier() const {
    const Model model = Ok(Model::Parse(Ok(client().ExportModel()).content()));
    return model.forest().version() == 2;
  }
};

TEST_F(HardRecognition, LearnsFineTextureAndRejectsOtherPictures) {
  TeachWeaves(20);
  const v1::Model model = Train();
  ASSERT_TRUE(HasFisherClassifier());
  EXPECT_EQ(model.tree_count(), 160);
  EXPECT_GT(model.estimate().accuracy(), 0.9);
  EXPECT_THAT(model.estimate().suspects(), testing::IsEmpty());
  int right = 0;
  for (const int period : kPeriods)
    right += Recognised(std::to_string(period), [&] { return Woven(period, random_); });
  EXPECT_GE(right, 24);
  EXPECT_TRUE(Ask(Noise(160, 160, 3, random_)).unknown());
  EXPECT_TRUE(Ask(Draw("ring")).unknown());
  EXPECT_TRUE(Ask(Picture(1, 1)).unknown());
  EXPECT_EQ(Ask(Resize(Woven(8, random_), 1100, 700)).label(), "8");
}

TEST_F(HardRecognition, AnswersAlikeOnceExportedAndImported) {
  TeachWeaves(4);
  Train(Trees(5));
  ASSERT_TRUE(HasFisherClassifier());
  const std::string query = imaging::EncodePng(Woven(6, random_));
  v1::ClassifyOptions options;
  options.set_explain(true);
  Ok(client("other").ImportModel(Ok(client().ExportModel()).content()));
  EXPECT_EQ(Ok(client("other").Classify(query, options)).classification().DebugString(),
            Ok(client().Classify(query, options)).classification().DebugString());
}

TEST_F(HardRecognition, HasOneFingerprintOnEveryVectorTarget) {
  TeachWeaves(3);
  const Picture query = Woven(4, random_);
  const v1::Model expected = Train(Trees(5));
  ASSERT_TRUE(HasFisherClassifier());
  const std::string answer = Ask(query).DebugString();
  OnEveryTarget([&] {
    EXPECT_EQ(Train(Trees(5)).fingerprint(), expected.fingerprint());
    EXPECT_EQ(Ask(query).DebugString(), answer);
  });
}

TEST_F(Recognition, RefusesOptionsThatAPresetCannotHonour) {
  TeachShapes(1);
  EXPECT_TRUE(Fails(client().Train(Trees(4)), Code::kInvalidArgument, "at least 5"));
  v1::TrainingOptions options = PaperTrees(4);
  options.set_ignore_rotation(true);
  EXPECT_TRUE(Fails(client().Train(options), Code::kInvalidArgument, "only the anchored"));
}

}  // namespace
}  // namespace bocage::test
