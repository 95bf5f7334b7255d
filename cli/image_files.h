// Finds the images among what users name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/output.h"
#include "core/base/status.h"

namespace bocage::cli {

// The id that a file gets unless it is given another.
std::string DefaultId(const std::filesystem::path& path);

struct ImageFile {
  std::filesystem::path path;      // As the user would write it.
  std::filesystem::path relative;  // To the folder that was named; else the file's name.

  std::string Name() const;
  std::string Id() const;
  // The first folder of `relative`, or nothing.
  std::string Label() const;
};

// A file that is named is always taken. In a folder, at any depth, a file is taken if its name or
// its first bytes say that it is an image. What cannot be listed is reported and passed.
std::vector<ImageFile> FindImages(const std::vector<std::string>& paths, Output& output);

// The images of a folder that has a sub-folder for each class.
StatusOr<std::vector<ImageFile>> FindLabelledImages(const std::string& folder, Output& output);

}  // namespace bocage::cli
