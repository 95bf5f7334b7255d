#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/features/relation.h"
#include "engine/collection.h"
#include "engine/image.h"

namespace bocage::engine {

struct Duplicate {
  Image image;
  std::string identical_to;                  // The id of an earlier one of its group, if any.
  Relation relation = Relation::kDuplicate;  // To the first of its group.
  Changes changes;
};

// Groups the images that are linked by being copies: the largest group first, and in each the image
// with most pixels. `progress` is told how many of the images have been checked.
StatusOr<std::vector<std::vector<Duplicate>>> FindDuplicates(
    Collection& collection, const Filter& filter, Relation widest,
    const std::function<void(int checked, int total)>& progress, const Cancelled& cancelled);

}  // namespace bocage::engine
