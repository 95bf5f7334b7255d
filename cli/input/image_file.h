#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bocage/v1/common.pb.h"
#include "cli/annotations/layout.h"

namespace bocage::cli {

// The id that a file gets unless it is given another.
std::string DefaultId(const std::filesystem::path& path);

struct ImageFile {
  std::string Name() const;
  // The name and, for a row of a list, its place there.
  std::string NameAndOrigin() const;
  std::string Id() const { return id.empty() ? DefaultId(path) : id; }
  bool IsListed() const { return !origin.empty(); }

  std::filesystem::path path;      // As the user would write it.
  std::filesystem::path relative;  // To the folder or list that was named; else the file's name.
  std::string label;               // May be empty.
  bool clears_label = false;       // Removes the label that it is stored with.

  // Only lists give these.
  std::string id;
  std::map<std::string, std::string> metadata;
  std::string origin;  // Such as "parts.csv, line 7".

  std::optional<v1::Annotation> annotation;
  Subset subset = Subset::kNone;  // In a divided data set.
};

// What some paths hold.
struct Listing {
  std::vector<ImageFile> images;
  // A folder's sub-folders at any depth, by relative path, and whether each has a file of its own
  // that was reported as unreadable.
  std::map<std::filesystem::path, bool> folders;
  std::vector<std::filesystem::path> side_files;  // Text, XML and the like, which count as skipped.
  bool has_boxes = false;    // Annotations, and no folders, say what the images show.
  std::string why_no_boxes;  // If it has annotations that go unused.
  int skipped = 0;           // Files that were left out, other than hidden ones.
  int failed = 0;            // Paths that could not be read.
};

}  // namespace bocage::cli
