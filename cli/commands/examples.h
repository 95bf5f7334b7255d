// What `train` does with its folder or list before it trains.
#pragma once

#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/image_files.h"

namespace bocage::cli {

class Examples {
 public:
  // Needs no database, so that a wrong path creates none. `label_depth` is as for FindImagesToAdd.
  static StatusOr<Examples> Find(const std::string& path, Output& output, int label_depth = 0);

  // Returns the ids of the images that could be stored, of which there is at least one.
  StatusOr<std::vector<std::string>> Store(const Client& client, bool prune, Output& output) const;

 private:
  std::string path_;
  Listing listing_;
};

}  // namespace bocage::cli
