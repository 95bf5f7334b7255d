// Multi-probe lookup (Lv, Josephson, Wang, Charikar and Li): the keys under which another view of a
// query's point is likeliest to be stored.
#pragma once

#include <vector>

#include "core/features/keypoints/keypoints.h"

namespace bocage::keypoints {

// Replaces `keys` with the point's code, and at most `count` in all that differ from it in unsure
// bits among the first `key_bits`.
void ListKeys(const QueryPoint& point, int key_bits, size_t count, std::vector<BinaryCode>& keys);

}  // namespace bocage::keypoints
