#pragma once

#include <set>
#include <vector>

#include "cli/annotations/image_index.h"
#include "cli/annotations/layout.h"
#include "cli/annotations/sources.h"

namespace bocage::cli {

// The subsets of each image: as lists such as ImageSets/Main/train.txt say, or else data.yaml, or
// else its folders. Only lists give an image several, and an image of none has kNone.
std::vector<std::set<Subset>> FindSubsets(const AnnotatedSet& set, const ImageIndex& index);

}  // namespace bocage::cli
