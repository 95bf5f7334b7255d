#include "cli/drawing_folder.h"

#include "cli/files.h"

namespace bocage::cli {

namespace fs = std::filesystem;

StatusOr<fs::path> DrawingFolder::Save(const ImageFile& file, std::string_view bytes) {
  const std::string stem = folder_ / fs::path(file.relative).replace_extension();
  fs::path path = fmt::format("{}{}", stem, suffix_);
  for (int copy = 2; !used_.insert(path).second; ++copy) {
    path = fmt::format("{}-{}{}", stem, copy, suffix_);
  }
  RETURN_IF_ERROR(WriteFile(path, bytes));
  return path;
}

}  // namespace bocage::cli
