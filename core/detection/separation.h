// Tells an object from its backdrop.
#pragma once

#include <optional>

#include "core/base/picture.h"

namespace bocage::detection {

// Grey pictures of the size of the one that was separated: 255 on the object, and 0 off it.
struct Silhouette {
  Picture solid;
  // Without enclosed patches that look like the backdrop. These may be holes, or markings.
  Picture pierced;
};

// By the picture's transparency if it has any, else by a plain backdrop, which may be unevenly lit
// and may carry the object's shadow. Gives nothing if there is no such backdrop, or nothing on it.
std::optional<Silhouette> Separate(const Picture& picture);

}  // namespace bocage::detection
