#pragma once

#include <filesystem>
#include <set>
#include <string_view>
#include <utility>

#include "cli/input/image_file.h"
#include "core/base/status.h"

namespace bocage::cli {

// Files with these endings are never taken for photos.
inline constexpr std::string_view kExplanationSuffix = ".explained.png";
inline constexpr std::string_view kDetectionSuffix = ".detected.jpg";

// Mirrors the images' folders, under names that no photo has and no two images share.
class DrawingFolder {
 public:
  DrawingFolder(std::filesystem::path folder, std::string_view suffix)
      : folder_(std::move(folder)), suffix_(suffix) {}

  StatusOr<std::filesystem::path> Save(const ImageFile& file, std::string_view bytes);

 private:
  std::filesystem::path folder_;
  std::string_view suffix_;
  std::set<std::filesystem::path> used_;
};

}  // namespace bocage::cli
