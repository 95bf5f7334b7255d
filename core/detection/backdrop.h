// Finds the plain backdrop of a photo from the photo's border.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/picture.h"

namespace bocage::detection {

enum class Look : uint8_t {
  kBackdrop,
  kShadow,  // Of the backdrop's hue, somewhat darker, and smooth.
  kOther,
};

// The indices of the outermost pixels, in rising order.
std::vector<int> BorderOf(const Picture& picture);

// What each pixel looks like by itself. Nothing if the picture's border is not mostly plain.
std::optional<std::vector<Look>> CompareWithBackdrop(const Picture& picture);

}  // namespace bocage::detection
