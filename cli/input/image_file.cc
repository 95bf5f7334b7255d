#include "cli/input/image_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/text.h"

namespace bocage::cli {

std::string DefaultId(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  const fs::path normal = fs::absolute(path).lexically_normal();
  // After a linked folder, ".." does not lead back.
  if (std::error_code error;
      std::ranges::count(path, "..") > 0 && !fs::equivalent(path, normal, error)) {
    const fs::path folder = fs::canonical(path.parent_path(), error);
    if (!error) return AsText((folder / path.filename()).lexically_normal());
  }
  return AsText(normal);
}

std::string ImageFile::Name() const { return AsText(path); }

std::string ImageFile::NameAndOrigin() const {
  return IsListed() ? fmt::format("{}: {}", origin, Name()) : Name();
}

}  // namespace bocage::cli
