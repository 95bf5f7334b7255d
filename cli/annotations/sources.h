// Gathers the annotations that a folder holds, or that one file does.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "cli/annotations/readers.h"
#include "cli/input/image_file.h"
#include "cli/output.h"

namespace bocage::cli {

struct AnnotatedSet {
  std::filesystem::path root;
  Listing listing;                       // The images that the scenes may mean.
  std::optional<YoloSettings> settings;  // If the user named a data.yaml.
  WrittenScenes written;
  bool is_one_file = false;
};

// `listing` is that of the folder. Its annotation files no longer count as skipped.
AnnotatedSet ReadAnnotatedFolder(const std::filesystem::path& folder, Listing listing,
                                 std::optional<YoloSettings> settings = std::nullopt);

// Nothing unless it is a COCO file or a list of boxes.
std::optional<AnnotatedSet> ReadAnnotationFile(const std::filesystem::path& file, Output& output);

// The full paths of the images in a folder that some file there annotates.
std::set<std::filesystem::path> FindAnnotatedImages(const std::filesystem::path& folder);

}  // namespace bocage::cli
