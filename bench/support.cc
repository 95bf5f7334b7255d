#include "bench/support.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "cli/files.h"
#include "cli/image_files.h"

namespace bocage::bench {

std::vector<FiledPicture> ReadPictures(const std::filesystem::path& root, size_t most) {
  cli::Output output(/*json=*/false);
  const std::vector<cli::ImageFile> files = cli::FindImages({root}, output);
  const size_t count = std::min(most, files.size());
  std::vector<FiledPicture> pictures;
  for (size_t i = 0; i < count; ++i) {
    const std::filesystem::path& path = files[i * files.size() / count].path;
    if (auto image = cli::ReadImage(path); image.ok()) {
      pictures.push_back({std::move(image->picture), path.parent_path(), path.filename()});
    }
  }
  if (pictures.size() < 4) throw std::runtime_error(root.string() + " has fewer than four images");
  return pictures;
}

double SecondsFor(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double ResidentBytes() {
  double size = 0;
  double pages = 0;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace bocage::bench
