// What `train` does with its folders or lists before it trains.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/image_files.h"

namespace bocage::cli {

// The images of classes, or backgrounds. Finding them needs no database, so that a wrong path
// creates none.
class Examples {
 public:
  // `label_depth` is as for FindImagesToAdd. Backgrounds may be kept among the class folders.
  static StatusOr<Examples> Find(const std::string& path, Output& output, int label_depth,
                                 const std::optional<Examples>& backgrounds);
  static StatusOr<Examples> FindBackgrounds(const std::string& path, Output& output);

  // Returns the ids of the images that could be stored, of which there is at least one.
  StatusOr<std::vector<std::string>> Store(const Client& client, bool prune, Output& output) const;

 private:
  std::string path_;
  Listing listing_;
  bool are_backgrounds_ = false;
};

}  // namespace bocage::cli
