// Augmented views. They teach the invariances that a user asks for, and help the smallest sets;
// photos in their hundreds gain nothing from them.
#pragma once

#include "core/base/random.h"
#include "core/image/picture.h"
#include "core/learning/dataset.h"

namespace bocage::fisher {

// The views in a pool, which take about 250 MB in a worker. There are more if it takes more to hold
// two examples of each class.
inline constexpr int kMaxRows = 2048;

// How many views each example has. The first is the picture itself.
int CountViews(const Dataset& data);

// One of the others: turned, zoomed and relit.
Picture DrawView(const Picture& picture, const Dataset& data, int view, Random random);

}  // namespace bocage::fisher
