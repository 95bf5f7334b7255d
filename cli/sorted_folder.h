#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace bocage::cli {

// Fills a folder with a sub-folder for each label. It only ever adds files.
class SortedFolder {
 public:
  // `link` makes hard links, where the file system allows, in place of copies.
  static StatusOr<SortedFolder> Open(const std::filesystem::path& root,
                                     std::span<const std::string> labels, bool link);

  // Whether a file lies in a label's folder, or in that of the unknown.
  bool Holds(const std::filesystem::path& file) const;

  // Returns where the file now is. One whose bytes an earlier run sorted is not placed again,
  // whichever of these folders it has been moved to since. With no label, it is unknown.
  StatusOr<std::filesystem::path> Place(const std::filesystem::path& file,
                                        const std::optional<std::string>& label);

  std::string Summary() const;

 private:
  // Files of one size. They are read only once another of that size comes.
  struct EarlierFiles {
    std::vector<std::filesystem::path> unread;
    std::map<std::string, std::filesystem::path> by_fingerprint;
  };

  SortedFolder(std::filesystem::path root, bool link);
  void ListEarlierFiles(const std::filesystem::path& folder);
  std::optional<std::filesystem::path> FindEarlier(uintmax_t size, const std::string& fingerprint);
  // Fails with ALREADY_EXISTS if the name is taken.
  Status LinkOrCopy(const std::filesystem::path& file, const std::filesystem::path& target);

  std::filesystem::path root_;
  bool link_;
  std::set<std::filesystem::path> real_folders_;
  std::map<uintmax_t, EarlierFiles> earlier_by_size_;
  int copied_ = 0;
  int linked_ = 0;
  int already_there_ = 0;
};

}  // namespace bocage::cli
