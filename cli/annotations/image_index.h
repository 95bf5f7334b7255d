#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

#include "cli/annotations/readers.h"
#include "cli/input/image_file.h"
#include "core/base/status.h"

namespace bocage::cli {

// Finds the image that an annotation means, although its folders, its extension or the case of its
// letters may have changed.
class ImageIndex {
 public:
  // `images` are those under `root`.
  ImageIndex(const std::filesystem::path& root, std::span<const ImageFile> images);

  bool HasStemOf(const std::filesystem::path& file) const;

  struct Match {
    size_t image;          // An index into `images`.
    int agreeing_folders;  // How many of the last folders in the written name are the image's.
  };

  // Fails if none fits, or several fit equally well.
  StatusOr<Match> Find(const WrittenScene& scene) const;

 private:
  struct Entry {
    size_t index;
    std::filesystem::path path;    // Full.
    std::filesystem::path folded;  // The same, in lower case.
  };

  std::filesystem::path root_;
  std::multimap<std::string, Entry> by_stem_;
  std::set<std::filesystem::path> folders_;  // Those with images.
};

}  // namespace bocage::cli
