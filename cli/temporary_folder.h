#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <thread>

#include "core/base/status.h"

namespace bocage::cli {

// A private folder under $TMPDIR. It is removed with this object, or before a signal such as
// Ctrl-C's ends the process. There can be only one at a time.
class TemporaryFolder {
 public:
  static StatusOr<std::unique_ptr<TemporaryFolder>> Create();

  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::filesystem::path path);
  void Remove() const;

  const std::filesystem::path path_;
  std::map<int, void (*)(int)> earlier_handlers_;
  std::thread remover_;
};

}  // namespace bocage::cli
