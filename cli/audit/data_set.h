// What `audit` checks: images, with their labels or boxes, and the set that each is in.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/input/image_file.h"

namespace bocage::cli {

struct DataSet {
  // Each has the id that it is stored under, and of its metadata only `group`.
  std::vector<ImageFile> images;
  bool has_boxes = false;
  std::set<std::string> empty_classes;  // Folders with no image.
};

StatusOr<DataSet> ListDataSet(const AuditOptions& options, Output& output);

// "train", "validation", "test", or nothing.
std::string_view SubsetName(Subset subset);

// How many objects of each class an image shows: one of its label, or its boxes.
std::map<std::string, int> CountLabels(const ImageFile& file);

// Its label or, for a scene, such as "2 bolt, 1 nut". Empty if it has neither.
std::string DescribeLabels(const ImageFile& file);

}  // namespace bocage::cli
