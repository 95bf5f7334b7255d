#pragma once

#include <filesystem>
#include <vector>

#include "cli/annotations/image_index.h"
#include "cli/annotations/layout.h"
#include "cli/input/image_file.h"

namespace bocage::cli {

// The subset of each of a folder's images: as lists such as ImageSets/Main/train.txt say, or else
// data.yaml, or else its folders.
std::vector<Subset> FindSubsets(const std::filesystem::path& root, const Listing& listing,
                                const ImageIndex& index);

}  // namespace bocage::cli
