#pragma once

#include <filesystem>
#include <utility>

#include "core/base/status.h"

namespace bocage::store {

// Lets a database folder have one writer or many readers. RocksDB's own lock does not cover
// readers, and goes by the spelling of the path.
class FolderLock {
 public:
  static StatusOr<FolderLock> Take(const std::filesystem::path& folder, bool exclusive);

  FolderLock(FolderLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  explicit FolderLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace bocage::store
