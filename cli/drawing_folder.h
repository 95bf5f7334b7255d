#pragma once

#include <filesystem>
#include <set>
#include <string_view>
#include <utility>

#include "cli/files.h"
#include "cli/input/image_file.h"

namespace bocage::cli {

// Files with these endings are never taken for photos.
inline constexpr std::string_view kExplanationSuffix = ".explained.png";
inline constexpr std::string_view kDetectionSuffix = ".detected.jpg";
inline constexpr std::string_view kMatchesSuffix = ".matched.jpg";

// Mirrors the images' folders, under names that no photo has and no two images share.
class DrawingFolder {
 public:
  DrawingFolder(std::filesystem::path folder, std::string_view suffix)
      : folder_(std::move(folder)), suffix_(suffix) {}

  StatusOr<std::filesystem::path> Save(const ImageFile& file, std::string_view bytes) {
    const std::string stem = folder_ / std::filesystem::path(file.relative).replace_extension();
    std::filesystem::path path = fmt::format("{}{}", stem, suffix_);
    for (int copy = 2; !used_.insert(path).second; ++copy) {
      path = fmt::format("{}-{}{}", stem, copy, suffix_);
    }
    RETURN_IF_ERROR(WriteFile(path, bytes));
    return path;
  }

 private:
  std::filesystem::path folder_;
  std::string_view suffix_;
  std::set<std::filesystem::path> used_;
};

}  // namespace bocage::cli
