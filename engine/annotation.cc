#include "engine/annotation.h"

#include <algorithm>
#include <cmath>

#include "core/base/reason.h"
#include "core/image/resize.h"
#include "engine/image.h"
#include "engine/limits.h"

namespace bocage::engine {
namespace {

Status CheckBox(const LabelledBox& box, const ImageRecord& record) {
  constexpr double kRounding = 0.5;
  if (box.label().empty()) return Error(Code::kInvalidArgument, "label must not be empty");
  RETURN_IF_ERROR(CheckLabel(box.label()));
  if (box.x() >= 0 && box.y() >= 0 && box.width() > 0 && box.height() > 0 &&
      double{box.x()} + box.width() <= record.width() + kRounding &&
      double{box.y()} + box.height() <= record.height() + kRounding) {
    return OkStatus();
  }
  return Error(Code::kInvalidArgument,
               "it must lie within the image's {} by {} pixels, and not be empty", record.width(),
               record.height());
}

Status CheckBoxes(std::string_view field,
                  const google::protobuf::RepeatedPtrField<LabelledBox>& boxes,
                  const ImageRecord& record) {
  for (int i = 0; i < boxes.size(); ++i) {
    if (const Status valid = CheckBox(boxes[i], record); !valid.ok()) {
      return WithContext(fmt::format("annotation.{}[{}]", field, i), valid);
    }
  }
  return OkStatus();
}

}  // namespace

StatusOr<bool> Annotate(const Annotation& annotation, ImageRecord& record) {
  if (annotation.boxes_size() + annotation.crowds_size() > kMaxBoxes ||
      annotation.ByteSizeLong() > kMaxAnnotationBytes) {
    return Error(Code::kInvalidArgument, "annotation must have at most {} boxes and {} bytes",
                 kMaxBoxes, kMaxAnnotationBytes);
  }
  RETURN_IF_ERROR(CheckBoxes("boxes", annotation.boxes(), record));
  RETURN_IF_ERROR(CheckBoxes("crowds", annotation.crowds(), record));
  const bool changed = !record.has_annotation() ||
                       record.annotation().SerializeAsString() != annotation.SerializeAsString();
  *record.mutable_annotation() = annotation;
  return changed;
}

int SceneSideFor(const Annotation& annotation, const ImageRecord& record) {
  constexpr double kObjectSide = 48;  // As the root of its area.
  constexpr double kMinSide = 1024;
  const int original = std::max(record.width(), record.height());
  // A scene with no objects teaches what is none, at any size.
  double side = annotation.boxes().empty() ? original : kMinSide;
  for (const LabelledBox& box : annotation.boxes()) {
    side = std::fmax(side, original * kObjectSide / std::sqrt(double{box.width()} * box.height()));
  }
  return static_cast<int>(std::min<double>(side, std::min(original, imaging::kMaxSceneSide)));
}

StatusOr<std::string> PackScene(std::string_view file, const Annotation& annotation,
                                ImageRecord& record) {
  const int side = SceneSideFor(annotation, record);
  if (side <= store::PictureSide(record)) return std::string();
  // DecodeScene may give a tenth less than it is asked for.
  ASSIGN_OR_RETURN(imaging::DecodedImage scene,
                   imaging::DecodeScene(file, [&](int) { return side * 9 / 8; }));
  Picture& picture = scene.picture;
  if (std::max(picture.width, picture.height) != side) picture = ResizeToFit(picture, side);
  record.set_scene_digest(DigestOf(picture));
  record.set_scene_side(side);
  return imaging::PackPicture(picture);
}

}  // namespace bocage::engine
