// Prints the milliseconds that finding and describing one picture's keypoints takes, and how many
// there are: as stored, and then as a query.
//
//   bocage_keypoint_speed PHOTO_FOLDER
#include <fmt/core.h>

#include <exception>
#include <stdexcept>

#include "bench/support.h"
#include "core/features/keypoints/keypoints.h"

namespace bocage::bench {
namespace {

template <typename Count>
void Time(const std::vector<FiledPicture>& photos, Count count) {
  size_t points = 0;
  const double seconds = SecondsFor([&] {
    for (const FiledPicture& photo : photos) points += count(photo.picture);
  });
  fmt::print("{} {}\n", 1000 * seconds / static_cast<double>(photos.size()),
             points / photos.size());
}

void Run(const char* folder) {
  const std::vector<FiledPicture> photos = ReadPictures(folder);
  Time(photos, [](const Picture& picture) {
    const auto [plain, square] = keypoints::Keypoints::Of(picture).points;
    return plain.size() + square.size();
  });
  Time(photos,
       [](const Picture& picture) { return keypoints::QueryPoints::Of(picture).points.size(); });
}

}  // namespace
}  // namespace bocage::bench

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: bocage_keypoint_speed PHOTO_FOLDER");
  bocage::bench::Run(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
