#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bocage/v1/common.pb.h"
#include "cli/annotations/readers.h"
#include "imaging/decode.h"

namespace bocage::cli {

// What had to be mended or left out on the way.
struct Placement {
  std::vector<std::string> faults;
  std::vector<std::string> empty_boxes;  // Their origins.
  int turned_scenes = 0;
  int scaled_scenes = 0;
};

// A scene's boxes in the pixels of its upright image, and cut to it. Nothing if they do not fit the
// image, or all are lost, as it must not pass for a scene with no objects.
std::optional<v1::Annotation> PlaceBoxes(const WrittenScene& scene, const imaging::Shape& shape,
                                         Placement& placement);

}  // namespace bocage::cli
