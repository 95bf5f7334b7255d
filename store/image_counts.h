// How many images a collection has. The counts are written with the images, so reading them takes
// no scan.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "store/image_store.h"

namespace bocage::store {

struct ImageCounts {
  bool operator==(const ImageCounts&) const = default;

  int images = 0;
  int backgrounds = 0;
  int unindexed = 0;
  std::map<std::string, int> by_label;  // The empty label counts those that have none.
};

// Scans the records of a collection that has no counts yet, as in database format 1.
StatusOr<ImageCounts> GetCounts(const View& database, std::string_view collection, bool by_label);

// Always scans them.
StatusOr<ImageCounts> CountImages(const View& database, std::string_view collection);

void DeleteCounts(std::string_view collection, Batch& batch);

// Adds to a batch what its `changes` do to the counts, and returns the number of images after them.
StatusOr<int> UpdateCounts(const View& database, std::string_view collection,
                           const ImageChanges& changes, Batch& batch);

}  // namespace bocage::store
