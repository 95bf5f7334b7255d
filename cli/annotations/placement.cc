#include "cli/annotations/placement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/limits.h"

namespace bocage::cli {
namespace {

// Takes the coordinates that were written to pixels of the upright image.
struct ToUpright {
  std::array<double, 2> operator()(double x, double y) const {
    if (orientation >= 5) std::swap(x, y);
    x *= across;
    y *= down;
    return {orientation == 6 || orientation == 7 ? shape.width - x : x,
            orientation == 7 || orientation == 8 ? shape.height - y : y};
  }

  imaging::Shape shape;
  double across = 1;
  double down = 1;
  int orientation = 1;  // From 5 to 8 if they are of the pixels as they are stored.
};

// Only the size that an annotation states can tell that its tool ignored EXIF, or that the image
// was resized since.
std::optional<ToUpright> FindTransform(const WrittenScene& scene, const imaging::Shape& shape) {
  if (scene.is_in_fractions) return ToUpright{shape, 1.0 * shape.width, 1.0 * shape.height};
  if (scene.width <= 0 || scene.height <= 0) return ToUpright{shape};
  for (const ToUpright& transform :
       {ToUpright{shape, shape.width / scene.width, shape.height / scene.height},
        ToUpright{shape, shape.width / scene.height, shape.height / scene.width,
                  shape.orientation}}) {
    if (std::abs(transform.across / transform.down - 1) < 0.02) return transform;
    if (shape.orientation < 5) break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<v1::Annotation> PlaceBoxes(const WrittenScene& scene, const imaging::Shape& shape,
                                         Placement& placement) {
  const std::optional<ToUpright> upright = FindTransform(scene, shape);
  if (!upright) {
    placement.faults.push_back(
        fmt::format("{}: it is of an image of {} by {} pixels, but that has {} by {}", scene.origin,
                    scene.width, scene.height, shape.width, shape.height));
    return std::nullopt;
  }
  placement.turned_scenes += int{upright->orientation > 1};
  placement.scaled_scenes += int{!scene.is_in_fractions && upright->across != 1};

  constexpr double kMinSide = 0.5;
  v1::Annotation annotation;
  for (const WrittenBox& written : scene.boxes) {
    const auto [x1, y1] = (*upright)(written.left, written.top);
    const auto [x2, y2] = (*upright)(written.right, written.bottom);
    const double left = std::max(0.0, std::min(x1, x2));
    const double top = std::max(0.0, std::min(y1, y2));
    const double width = std::min(1.0 * shape.width, std::max(x1, x2)) - left;
    const double height = std::min(1.0 * shape.height, std::max(y1, y2)) - top;
    if (std::min(std::abs(x2 - x1), std::abs(y2 - y1)) < kMinSide) {
      placement.empty_boxes.push_back(written.origin);
    } else if (!(width > 0 && height > 0 &&
                 2 * width * height >= std::abs((x2 - x1) * (y2 - y1)))) {
      placement.faults.push_back(fmt::format(
          "{}: the box lies outside the image's {} by {} pixels{}", written.origin, shape.width,
          shape.height, scene.is_in_fractions ? "; its numbers must be fractions of them" : ""));
    } else if (written.label.size() > engine::kMaxLabelBytes) {
      placement.faults.push_back(fmt::format("{}: a label must have at most {} bytes",
                                             written.origin, engine::kMaxLabelBytes));
    } else {
      v1::LabelledBox& box = *(written.is_crowd ? annotation.add_crowds() : annotation.add_boxes());
      box.set_label(written.label);
      box.set_x(static_cast<float>(left));
      box.set_y(static_cast<float>(top));
      box.set_width(static_cast<float>(width));
      box.set_height(static_cast<float>(height));
    }
  }
  if (annotation.ByteSizeLong() == 0 && (scene.lost_boxes || !scene.boxes.empty()))
    return std::nullopt;
  return annotation;
}

}  // namespace bocage::cli
