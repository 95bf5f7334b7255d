#include "core/detection/stage.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "core/base/portable_math.h"
#include "core/detection/canvas.h"
#include "core/forest/anchored/lessons.h"

namespace bocage::detection {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kMostLean = 20 * kDegree;
// An object at any angle leans by no more than half an eighth in one of the scene's turns.
constexpr double kMostLeanIfTurned = 25 * kDegree;

}  // namespace

class Stage::Composition {
 public:
  Composition(const Stage& stage, const Script& script, Random random)
      : stage_(stage), script_(script), random_(random) {}

  StagedScene Make() && {
    PaintBackground();
    for (int decoys = random_.Below(3); decoys > 0; --decoys) {
      const double size = Size();
      const double x = Anywhere();
      PaintDecoy(size, x, Anywhere());
    }
    for (int i = 0; i < script_.objects; ++i) AddActor();
    for (const StagedScene::Actor& actor : actors_) {
      if (!random_.Chance(0.4)) continue;
      random_.Chance(0.6) ? HideBehindDecoy(actor.frame()) : HideBehindBoard(actor.frame());
    }
    if (random_.Chance(0.25)) canvas_.Soften();
    Picture picture = canvas_.Pixels();
    // Grey scenes keep colour from becoming a shortcut where shape would do.
    if (random_.Chance(0.3)) picture = ToGrey(picture);
    if (random_.Chance(0.4)) anchored::AddGrain(random_, picture);
    return {std::move(picture), std::move(actors_), canvas_.owners()};
  }

 private:
  struct Placement {
    Affine pose;
    Frames frames;
  };

  double Factor(double low, double high) { return portable::Exp(random_.Uniform(low, high)); }
  double Size() { return Factor(portable::Log(script_.smallest), portable::Log(script_.largest)); }
  double Anywhere() { return random_.Uniform(0, script_.side); }

  const Props::Object& RandomObject() {
    const double drawn = random_.Uniform(0, cast_.running_weights.back());
    return *cast_.objects[std::ranges::lower_bound(cast_.running_weights, drawn) -
                          cast_.running_weights.begin()];
  }

  Paint Lit(const Planes& planes, const Affine& pose) {
    Paint paint{.planes = &planes, .pose = pose, .offset = random_.Uniform(-20, 20)};
    const double gain = Factor(-0.6, 0.3);
    for (double& of_plane : paint.gains) of_plane = gain * Factor(-0.08, 0.08);
    return paint;
  }

  // Some part of a background photo, whose middle falls on (x, y).
  Paint RandomTexture(double x, double y, double side) {
    const Planes& planes = *cast_.backgrounds[random_.Below(cast_.backgrounds.size())];
    const double width = planes[0].width();
    const double height = planes[0].height();
    const double step = std::min(Factor(-1.4, 0.4), std::min(width, height) / side);
    const double across = random_.Chance(0.5) ? step : -step;
    Affine pose = random_.Chance(0.8) ? Affine{across, 0, 0, step} : Affine{0, step, across, 0};
    // Its corners may then fall off the photo, as those of a turned scene do.
    if (turned_)
      pose = Affine::Turning(random_.Uniform(-std::numbers::pi, std::numbers::pi), across, step);
    const double reach = step * side / 2;
    pose.x = random_.Uniform(reach, width - reach) - pose.a * x - pose.b * y;
    pose.y = random_.Uniform(reach, height - reach) - pose.c * x - pose.d * y;
    return Lit(planes, pose);
  }

  void PaintBackground() {
    const double middle = script_.side / 2.0;
    Paint paint = RandomTexture(middle, middle, script_.side);
    // Objects also stand on plain tables.
    if (random_.Chance(0.08)) {
      paint.gains.fill(random_.Uniform(0, 0.1));
      paint.offset = random_.Uniform(-20, 260);
    }
    canvas_.Fill(paint);
  }

  // A pose in which the longer side of the cutout's frame is `size`, and its centre is (x, y).
  Placement Place(const Cutout& cutout, double size, double x, double y, bool upright) {
    const double strength = random_.Chance(0.5) ? 0.3 : 1;
    const double most_lean = turned_ ? kMostLeanIfTurned : strength * kMostLean;
    const double lean = random_.Uniform(-1, 1) * (upright ? most_lean : std::numbers::pi);
    double stretch = Factor(-0.15 * strength, 0.15 * strength);
    if (stage_.invariances_.mirror && random_.Chance(0.5)) stretch = -stretch;
    const double angle = stretch > 0 ? lean + cutout.angle : lean - cutout.angle;

    const Frame unscaled = cutout.FrameAt(Affine::Turning(angle, stretch));
    const double scale = size / unscaled.longer_side();
    Affine forth = Affine::Turning(angle, scale * stretch, scale);
    forth.x = x - scale * unscaled.x;
    forth.y = y - scale * unscaled.y;
    return {forth.Inverse(), {cutout.FrameAt(forth), cutout.FrameAt(forth, 1)}};
  }

  // The edge varies, so that no tree can lean on how objects were cut out.
  Stencil RandomStencil(const Cutout& cutout, const Placement& placement) {
    return {.mask = &cutout.masks[random_.Below(cutout.masks.size())],
            .pose = placement.pose,
            .frame = placement.frames[0],
            .edge = cutout.is_slender ? random_.Between(90, 130) : random_.Between(130, 215),
            .slope = random_.Between(3, 6)};
  }

  void PaintTexture(const Cutout& shape, const Placement& placement) {
    const Frame& frame = placement.frames[0];
    const Paint paint = RandomTexture(frame.x, frame.y, frame.longer_side());
    canvas_.Apply(paint, RandomStencil(shape, placement), 0);
  }

  // A thing of no class: an object's silhouette at any angle, filled with a texture or with the
  // object's negative. Without these, whatever is pasted in would pass for an object.
  void PaintDecoy(double size, double x, double y) {
    const Cutout& shape = RandomObject().cutout;
    const Placement placement = Place(shape, size, x, y, /*upright=*/false);
    if (random_.Chance(0.6)) {
      PaintTexture(shape, placement);
      return;
    }
    Paint paint = Lit(shape.planes, placement.pose);
    paint.negative = true;
    canvas_.Apply(paint, RandomStencil(shape, placement), 0);
  }

  void AddActor() {
    constexpr int kTries = 10;
    const auto& [cutout, label, fold] = RandomObject();
    const double size = Size();
    // A little of it may be out of the picture.
    const auto somewhere = [&] { return random_.Uniform(0.35 * size, script_.side - 0.35 * size); };
    for (int attempt = 0; attempt < kTries; ++attempt) {
      const double x = somewhere();
      const Placement placement = Place(cutout, size, x, somewhere(), /*upright=*/true);
      const auto is_in_the_way = [&](const StagedScene::Actor& other) {
        return SharedArea(other.frame(), placement.frames[0]) > 0.3 * other.frame().area();
      };
      if (std::ranges::any_of(actors_, is_in_the_way)) continue;
      actors_.push_back({label, placement.frames});
      const Paint paint = Lit(cutout.planes, placement.pose);
      canvas_.Apply(paint, RandomStencil(cutout, placement), actors_.size());
      return;
    }
  }

  void HideBehindDecoy(const Frame& frame) {
    const double size = std::sqrt(double{frame.area()}) * random_.Uniform(0.5, 1);
    const double x = frame.x + frame.width * random_.Uniform(-0.6, 0.6);
    PaintDecoy(size, x, frame.y + frame.height * random_.Uniform(-0.6, 0.6));
  }

  // A straight edge, like a table's or a box's, hides one side.
  void HideBehindBoard(const Frame& frame) {
    static const Cutout kBoard = Cutout::Of(Picture(64, 64), /*in_colour=*/false);
    const double size = frame.longer_side() * random_.Uniform(0.6, 1.3);
    const double showing = random_.Uniform(0.05, 0.4);  // Past the middle.
    const double sign = random_.Chance(0.5) ? 1 : -1;
    const double along = random_.Uniform(-0.3, 0.3);
    const bool is_beside = random_.Chance(0.5);
    const auto shift = [&](double length, bool is_across) {
      return is_across ? sign * (showing * length + size / 2) : along * length;
    };
    PaintTexture(kBoard, Place(kBoard, size, frame.x + shift(frame.width, is_beside),
                               frame.y + shift(frame.height, !is_beside), /*upright=*/!turned_));
  }

  const Stage& stage_;
  const Script& script_;
  const Cast& cast_ = stage_.casts_[script_.fold];
  // Scenes will be turned until their objects stand upright, so all else lies at any angle.
  const bool turned_ = stage_.invariances_.rotation;
  Random random_;
  Canvas canvas_{script_.side, stage_.colour_ ? 3 : 1};
  std::vector<StagedScene::Actor> actors_;
};

Stage::Stage(const Props& props, int class_count, const anchored::Invariances& invariances,
             bool colour)
    : class_count_(class_count), invariances_(invariances), colour_(colour) {
  std::vector<int> class_sizes(class_count);
  for (const Props::Object& object : props.objects) ++class_sizes[object.label];
  for (int fold = 0; fold < anchored::kFolds; ++fold) {
    Cast& cast = casts_[fold];
    // A handful of images may leave a fold with none of its own.
    const bool is_empty = std::ranges::count(props.objects, fold, &Props::Object::fold) == 0;
    double total = 0;
    for (const Props::Object& object : props.objects) {
      const bool is_everywhere = is_empty || object.fold == anchored::kNeverHeldOut;
      if (!is_everywhere && object.fold != fold) continue;
      total += 1.0 / class_sizes[object.label] / (is_everywhere ? anchored::kFolds : 1);
      cast.objects.push_back(&object);
      cast.running_weights.push_back(total);
    }
    for (int i = 0; i < std::ssize(props.backgrounds); ++i) {
      if (i % anchored::kFolds == fold || props.backgrounds.size() < anchored::kFolds) {
        cast.backgrounds.push_back(&props.backgrounds[i]);
      }
    }
  }
}

StagedScene Stage::Compose(const Script& script, Random random) const {
  return Composition(*this, script, random).Make();
}

}  // namespace bocage::detection
