// Tells a copy from a look-alike by comparing the pictures themselves.
#pragma once

#include <optional>

#include "core/base/picture.h"
#include "core/copies/similarity.h"

namespace bocage::copies {

struct Confirmation {
  Similarity onto;
  float score;  // From 0 to 1.
};

// Aligns two grey pictures, starting from a rough similarity from the first to the second. Gives
// nothing unless they overlap widely, and most of the detail there is the same.
std::optional<Confirmation> Confirm(const Picture& query, const Similarity& rough,
                                    const Picture& stored);

inline Position SizeOf(const Picture& picture) {
  return {static_cast<double>(picture.width), static_cast<double>(picture.height)};
}

// Whether a similarity overlaps two pictures enough for one to be a copy of the other.
bool IsPlausible(Position query_size, const Similarity& onto, Position stored_size);

}  // namespace bocage::copies
