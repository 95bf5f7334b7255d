#include "cli/annotations/subsets.h"

#include <algorithm>
#include <map>
#include <string>

#include "cli/annotations/yolo_settings.h"

namespace bocage::cli {
namespace {

using Subsets = std::vector<std::set<Subset>>;
using YoloSets = decltype(YoloSettings::sets);

void TakeYoloSubsets(YoloSets sets, const Listing& listing, Subsets& subsets) {
  // A folder that serves as several sets is trained on.
  for (const char* set : {"test", "val", "train"}) {
    for (const std::string& written : sets[set]) {
      // Its start is often stale.
      const std::string ending = FullPath("/" / std::filesystem::path(written)) / "";
      for (size_t i = 0; i < subsets.size(); ++i) {
        const std::string folder = "/" / listing.images[i].relative.parent_path() / "";
        if (folder != "/" && ending != "/" &&
            (ending.ends_with(folder) || folder.starts_with(ending)))
          subsets[i] = {SubsetOfPath(set)};
      }
    }
  }
}

// The set that a text file lists: as data.yaml says if that names any list, or else as its name
// does.
Subset SubsetOfList(const std::filesystem::path& file, const YoloSets& sets) {
  bool names_lists = false;
  std::set<Subset> named;
  for (const auto& [set, entries] : sets) {
    for (const std::filesystem::path written : entries) {
      names_lists |= written.extension() == ".txt";
      if (written.filename() == file.filename()) named.insert(SubsetOfPath(set));
    }
  }
  if (names_lists) return named.empty() ? Subset::kNone : *named.begin();
  // VOC's other tasks divide the images otherwise.
  const std::filesystem::path folder = file.parent_path();
  if (folder.parent_path().filename() == "ImageSets" && folder.filename() != "Main")
    return Subset::kNone;
  return SubsetOfPath(file.stem());
}

void TakeListedSubsets(const YoloSets& sets, const Listing& listing, const ImageIndex& index,
                       Subsets& subsets) {
  std::map<size_t, std::set<Subset>> listed;
  std::set<size_t> in_trainval;
  for (const std::filesystem::path& file : listing.side_files) {
    if (file.extension() != ".txt" || index.HasStemOf(file)) continue;
    const Subset subset = SubsetOfList(file, sets);
    if (subset == Subset::kNone) continue;
    for (const std::string& line : LinesOf(file)) {
      const auto match = index.Find({.file = file, .image_names = {line}});
      if (!match.ok()) continue;
      if (IsTrainvalName(file)) {
        in_trainval.insert(match->image);
      } else {
        listed[match->image].insert(subset);
      }
    }
  }
  for (const size_t image : in_trainval) {
    if (!listed[image].contains(Subset::kValidation)) listed[image].insert(Subset::kTraining);
  }
  for (auto& [image, its_subsets] : listed) subsets[image] = std::move(its_subsets);
}

}  // namespace

Subsets FindSubsets(const AnnotatedSet& set, const ImageIndex& index) {
  Subsets subsets;
  subsets.reserve(set.listing.images.size());
  for (const ImageFile& image : set.listing.images)
    subsets.push_back({SubsetOfPath(image.relative.parent_path())});
  const std::optional<YoloSettings> settings =
      set.settings ? set.settings : FindYoloSettings(set.root).value_or(std::nullopt);
  const YoloSets sets = settings ? settings->sets : YoloSets();
  TakeYoloSubsets(sets, set.listing, subsets);
  TakeListedSubsets(sets, set.listing, index, subsets);
  return subsets;
}

}  // namespace bocage::cli
