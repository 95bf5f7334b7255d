#pragma once

#include <span>

#include "core/copies/cells.h"
#include "core/copies/similarity.h"

namespace bocage::copies {

// One step of Lucas and Kanade's method: a similarity that lays the cells better than `onto`, with
// which they were cut from `query`. Each cell has its own brightness and contrast, and those that
// differ, as under a caption, have little say.
Similarity Realign(const Layer& query, const Similarity& onto, std::span<const CellPair> pairs);

}  // namespace bocage::copies
