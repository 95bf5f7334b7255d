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

// Groups the images around the best of each group, which comes first. Every other member was itself
// compared with that one, and is at least as close to it as `widest`. The largest group comes
// first. `progress` is told how many of the images have been checked.
StatusOr<std::vector<std::vector<Duplicate>>> FindDuplicates(
    Collection& collection, const Filter& filter, Relation widest,
    const std::function<void(int checked, int total)>& progress, const Cancelled& cancelled);

}  // namespace bocage::engine
