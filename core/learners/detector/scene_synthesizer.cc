#include "core/learners/detector/scene_synthesizer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/base/portable_math.h"
#include "core/learners/detector/canvas.h"
#include "core/learning/sampling.h"

namespace bocage::detector {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kMaxTilt = 20 * kDegree;
// In one of a scene's eight rotations, any object is within 22.5 degrees of upright.
constexpr double kMaxTiltIfRotated = 25 * kDegree;

}  // namespace

class SceneSynthesizer::Composition {
 public:
  Composition(const SceneSynthesizer& synthesizer, const SceneSpec& spec, Random random)
      : synthesizer_(synthesizer), spec_(spec), random_(random) {}

  SyntheticScene Make() && {
    PaintBackground();
    for (int distractors = random_.Below(3); distractors > 0; --distractors) {
      const double size = Size();
      const double x = Anywhere();
      PaintDistractor(size, x, Anywhere());
    }
    for (int i = 0; i < spec_.objects; ++i) AddInstance();
    for (const SyntheticScene::Instance& instance : instances_) {
      if (!random_.Chance(0.4)) continue;
      random_.Chance(0.6) ? OccludeWithDistractor(instance.box())
                          : OccludeWithBoard(instance.box());
    }
    if (random_.Chance(0.25)) canvas_.Blur();
    Picture picture = canvas_.Pixels();
    // Grey scenes keep colour from becoming a shortcut where shape would do.
    if (random_.Chance(spec_.grey)) picture = ToGrey(picture);
    if (random_.Chance(0.4)) anchored::AddNoise(random_, picture);
    return {std::move(picture), std::move(instances_), canvas_.instance_ids()};
  }

 private:
  struct Placement {
    Affine pose;
    BoxPair boxes;
  };

  double Size() {
    return random_.LogUniform(portable::Log(spec_.smallest), portable::Log(spec_.largest));
  }
  double Anywhere() { return random_.Uniform(0, spec_.side); }

  const Cutouts::Object& RandomObject() {
    const double drawn = random_.Uniform(0, fold_.running_weights.back());
    return *fold_.objects[std::ranges::lower_bound(fold_.running_weights, drawn) -
                          fold_.running_weights.begin()];
  }

  Paint Lit(const Planes& planes, const Affine& pose) {
    Paint paint{.planes = &planes, .pose = pose, .offset = random_.Uniform(-20, 20)};
    const double gain = random_.LogUniform(-0.6, 0.3);
    for (double& of_plane : paint.gains) of_plane = gain * random_.LogUniform(-0.08, 0.08);
    return paint;
  }

  // Some part of a background photo, whose middle falls on (x, y).
  Paint RandomTexture(double x, double y, double side) {
    const Planes& planes = *fold_.backgrounds[random_.Below(fold_.backgrounds.size())];
    const double width = planes[0].width();
    const double height = planes[0].height();
    const double step = std::min(random_.LogUniform(-1.4, 0.4), std::min(width, height) / side);
    const double across = random_.Chance(0.5) ? step : -step;
    Affine pose = random_.Chance(0.8) ? Affine{across, 0, 0, step} : Affine{0, step, across, 0};
    // The corners may fall outside the photo, as those of a rotated scene do.
    if (any_rotation_)
      pose = Affine::Rotation(random_.Uniform(-std::numbers::pi, std::numbers::pi), across, step);
    const double reach = step * side / 2;
    pose.x = random_.Uniform(reach, width - reach) - pose.a * x - pose.b * y;
    pose.y = random_.Uniform(reach, height - reach) - pose.c * x - pose.d * y;
    return Lit(planes, pose);
  }

  void PaintBackground() {
    const double middle = spec_.side / 2.0;
    Paint paint = RandomTexture(middle, middle, spec_.side);
    // Objects also stand on plain tables.
    if (random_.Chance(0.08)) {
      paint.gains.fill(random_.Uniform(0, 0.1));
      paint.offset = random_.Uniform(-20, 260);
    }
    canvas_.Fill(paint);
  }

  // A pose in which the longer side of the cutout's box is `size`, and its centre is (x, y).
  Placement Place(const Cutout& cutout, double size, double x, double y, bool upright) {
    const double strength = random_.Chance(0.5) ? 0.3 : 1;
    const double max_tilt = any_rotation_ ? kMaxTiltIfRotated : strength * kMaxTilt;
    const double tilt = random_.Uniform(-1, 1) * (upright ? max_tilt : std::numbers::pi);
    double stretch = random_.LogUniform(-0.15 * strength, 0.15 * strength);
    if (synthesizer_.invariances_.mirror && random_.Chance(0.5)) stretch = -stretch;
    const double angle = stretch > 0 ? tilt + cutout.angle : tilt - cutout.angle;

    const Box unscaled = cutout.BoxAt(Affine::Rotation(angle, stretch));
    const double scale = size / unscaled.longer_side();
    Affine to_scene = Affine::Rotation(angle, scale * stretch, scale);
    to_scene.x = x - scale * unscaled.x;
    to_scene.y = y - scale * unscaled.y;
    return {to_scene.Inverse(), {cutout.BoxAt(to_scene), cutout.BoxAt(to_scene, 1)}};
  }

  // Erodes or dilates the mask at random, so that trees cannot learn the artefacts of cutting out.
  AlphaMask RandomAlphaMask(const Cutout& cutout, const Placement& placement) {
    return {.mask = &cutout.masks[random_.Below(cutout.masks.size())],
            .pose = placement.pose,
            .box = placement.boxes[0],
            .edge = cutout.is_slender ? random_.Between(90, 130) : random_.Between(130, 215),
            .slope = random_.Between(3, 6)};
  }

  void PaintTexture(const Cutout& shape, const Placement& placement) {
    const Box& box = placement.boxes[0];
    const Paint paint = RandomTexture(box.x, box.y, box.longer_side());
    canvas_.Apply(paint, RandomAlphaMask(shape, placement), 0);
  }

  // A distractor: an object's silhouette at any angle, filled with a texture or with the object's
  // negative. Without these, anything pasted in would pass for an object.
  void PaintDistractor(double size, double x, double y) {
    const Cutout& shape = RandomObject().cutout;
    const Placement placement = Place(shape, size, x, y, /*upright=*/false);
    if (random_.Chance(0.6)) {
      PaintTexture(shape, placement);
      return;
    }
    Paint paint = Lit(shape.planes, placement.pose);
    paint.negative = true;
    canvas_.Apply(paint, RandomAlphaMask(shape, placement), 0);
  }

  void AddInstance() {
    constexpr int kTries = 10;
    const auto& [cutout, label, fold] = RandomObject();
    const double size = Size();
    const bool upright = spec_.tumbled == 0 || !random_.Chance(spec_.tumbled);
    // A little of it may be out of the picture.
    const auto somewhere = [&] { return random_.Uniform(0.35 * size, spec_.side - 0.35 * size); };
    for (int attempt = 0; attempt < kTries; ++attempt) {
      const double x = somewhere();
      const Placement placement = Place(cutout, size, x, somewhere(), upright);
      const auto is_in_the_way = [&](const SyntheticScene::Instance& other) {
        return IntersectionArea(other.box(), placement.boxes[0]) > 0.3 * other.box().area();
      };
      if (std::ranges::any_of(instances_, is_in_the_way)) continue;
      instances_.push_back({label, placement.boxes});
      const Paint paint = Lit(cutout.planes, placement.pose);
      canvas_.Apply(paint, RandomAlphaMask(cutout, placement), instances_.size());
      return;
    }
  }

  void OccludeWithDistractor(const Box& box) {
    const double size = std::sqrt(double{box.area()}) * random_.Uniform(0.5, 1);
    const double x = box.x + box.width * random_.Uniform(-0.6, 0.6);
    PaintDistractor(size, x, box.y + box.height * random_.Uniform(-0.6, 0.6));
  }

  // A straight edge, like a table's or a box's, hides one side.
  void OccludeWithBoard(const Box& box) {
    static const Cutout kBoard = Cutout::Of(Picture(64, 64), /*in_colour=*/false);
    const double size = box.longer_side() * random_.Uniform(0.6, 1.3);
    const double showing = random_.Uniform(0.05, 0.4);  // Past the middle.
    const double sign = random_.Chance(0.5) ? 1 : -1;
    const double along = random_.Uniform(-0.3, 0.3);
    const bool is_beside = random_.Chance(0.5);
    const auto shift = [&](double length, bool is_across) {
      return is_across ? sign * (showing * length + size / 2) : along * length;
    };
    PaintTexture(kBoard, Place(kBoard, size, box.x + shift(box.width, is_beside),
                               box.y + shift(box.height, !is_beside), /*upright=*/!any_rotation_));
  }

  const SceneSynthesizer& synthesizer_;
  const SceneSpec& spec_;
  const FoldCutouts& fold_ = synthesizer_.folds_[spec_.fold];
  // Detection rotates a scene until its objects are upright, so the rest must be seen at any angle.
  const bool any_rotation_ = synthesizer_.invariances_.rotation;
  Random random_;
  Canvas canvas_{spec_.side, synthesizer_.colour_ ? 3 : 1};
  std::vector<SyntheticScene::Instance> instances_;
};

SceneSynthesizer::SceneSynthesizer(const Cutouts& cutouts, int class_count,
                                   const anchored::Invariances& invariances, bool colour)
    : class_count_(class_count), invariances_(invariances), colour_(colour) {
  std::vector<int> class_sizes(class_count);
  for (const Cutouts::Object& object : cutouts.objects) ++class_sizes[object.label];
  for (int fold = 0; fold < kFolds; ++fold) {
    FoldCutouts& usable = folds_[fold];
    // A handful of images may leave a fold with none of its own.
    const bool is_empty = std::ranges::count(cutouts.objects, fold, &Cutouts::Object::fold) == 0;
    double total = 0;
    for (const Cutouts::Object& object : cutouts.objects) {
      const bool is_everywhere = is_empty || object.fold == kNeverHeldOut;
      if (!is_everywhere && object.fold != fold) continue;
      total += 1.0 / class_sizes[object.label] / (is_everywhere ? kFolds : 1);
      usable.objects.push_back(&object);
      usable.running_weights.push_back(total);
    }
    for (int i = 0; i < std::ssize(cutouts.backgrounds); ++i) {
      if (i % kFolds == fold || cutouts.backgrounds.size() < kFolds) {
        usable.backgrounds.push_back(&cutouts.backgrounds[i]);
      }
    }
  }
}

SyntheticScene SceneSynthesizer::Compose(const SceneSpec& spec, Random random) const {
  return Composition(*this, spec, random).Make();
}

}  // namespace bocage::detector
