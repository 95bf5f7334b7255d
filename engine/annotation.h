// An image's boxes, and the larger picture that is kept to learn them from.
#pragma once

#include <string>
#include <string_view>

#include "core/image/geometry.h"
#include "store/image_store.h"

namespace bocage::engine {

using storage::v1::Annotation;
using storage::v1::LabelledBox;

inline Box BoxOf(const LabelledBox& box) {
  return Box::Between(box.x(), box.y(), box.x() + box.width(), box.y() + box.height());
}

// Gives a record this annotation, and returns whether that changed it. Fails with INVALID_ARGUMENT,
// naming the box, unless each has a label and an area, and lies within the image.
StatusOr<bool> Annotate(const Annotation& annotation, store::ImageRecord& record);

// The longer side at which the record's image shows its smallest object well enough.
int SceneSideFor(const Annotation& annotation, const store::ImageRecord& record);

// Decodes the file at that side, names the picture in `record`, and returns it packed. Empty if the
// usual picture is large enough.
StatusOr<std::string> PackScene(std::string_view file, const Annotation& annotation,
                                store::ImageRecord& record);

}  // namespace bocage::engine
