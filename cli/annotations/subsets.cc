#include "cli/annotations/subsets.h"

#include <algorithm>
#include <map>
#include <string>

#include "cli/annotations/yolo_settings.h"

namespace bocage::cli {
namespace {

void TakeYoloSubsets(const std::filesystem::path& root, const Listing& listing,
                     std::vector<Subset>& subsets) {
  auto settings = FindYoloSettings(root).value_or(std::nullopt);
  if (!settings) return;
  // A folder that serves as several sets is trained on.
  for (const char* set : {"test", "val", "train"}) {
    for (const std::string& written : settings->sets[set]) {
      // Its start is often stale.
      const std::string ending = FullPath("/" / std::filesystem::path(written)) / "";
      for (size_t i = 0; i < subsets.size(); ++i) {
        const std::string folder = "/" / listing.images[i].relative.parent_path() / "";
        if (folder != "/" && ending != "/" &&
            (ending.ends_with(folder) || folder.starts_with(ending)))
          subsets[i] = SubsetOfPath(set);
      }
    }
  }
}

void TakeListedSubsets(const Listing& listing, const ImageIndex& index,
                       std::vector<Subset>& subsets) {
  std::map<size_t, Subset> listed;
  for (const std::filesystem::path& file : listing.side_files) {
    if (file.extension() != ".txt" || index.HasStemOf(file)) continue;
    const Subset subset = SubsetOfPath(file.stem());
    // VOC's other tasks divide the images otherwise.
    const std::filesystem::path folder = file.parent_path();
    if (subset == Subset::kNone ||
        (folder.parent_path().filename() == "ImageSets" && folder.filename() != "Main"))
      continue;
    for (const std::string& line : LinesOf(file)) {
      const StatusOr<size_t> image = index.Find({.file = file, .image_names = {line}});
      if (image.ok()) subsets[*image] = listed[*image] = std::max(listed[*image], subset);
    }
  }
}

}  // namespace

std::vector<Subset> FindSubsets(const std::filesystem::path& root, const Listing& listing,
                                const ImageIndex& index) {
  std::vector<Subset> subsets;
  subsets.reserve(listing.images.size());
  for (const ImageFile& image : listing.images)
    subsets.push_back(SubsetOfPath(image.relative.parent_path()));
  TakeYoloSubsets(root, listing, subsets);
  TakeListedSubsets(listing, index, subsets);
  return subsets;
}

}  // namespace bocage::cli
