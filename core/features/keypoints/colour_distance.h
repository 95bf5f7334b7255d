#pragma once

#include "core/image/homography.h"
#include "core/image/picture.h"

namespace bocage::keypoints {

// About the distance between two photographs of one thing.
inline constexpr double kUsualColourDistance = 0.1;

// How far the colours of two views of a plane differ, as a root mean square of log chromaticities.
// A cast over the whole counts little, as the light may have caused it. `map` is from the stored
// picture to the query. If either is grey, the distance is the usual one.
double ColourDistance(const Picture& stored, const Homography& map, const Picture& query);

}  // namespace bocage::keypoints
