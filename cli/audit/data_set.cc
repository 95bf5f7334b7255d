#include "cli/audit/data_set.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cli/image_files.h"
#include "cli/input/folder_labels.h"
#include "cli/text.h"
#include "engine/training/groups.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

fs::path WithoutFirstFolder(const fs::path& path) { return path.lexically_relative(*path.begin()); }

// Takes the set's folder off a file's relative path. Archives often unpack as train/train/cats.
void EnterSubset(ImageFile& file) {
  if (!file.relative.has_parent_path()) return;
  file.subset = SubsetOfPath(*file.relative.begin());
  if (file.subset == Subset::kNone) {
    file.relative = file.relative.filename();
    return;
  }
  file.relative = WithoutFirstFolder(file.relative);
  if (file.relative.parent_path().has_parent_path() &&
      SubsetOfPath(*file.relative.begin()) == file.subset) {
    file.relative = WithoutFirstFolder(file.relative);
  }
}

void TakeSubsetColumn(ImageFile& file) {
  for (const auto& [heading, value] : file.metadata) {
    const std::string word = absl::AsciiStrToLower(heading);
    if (word == "split" || word == "set" || word == "subset") file.subset = SubsetOfPath(value);
  }
}

// Returns the classes whose folders hold no image.
std::set<std::string> LabelByFolders(Listing& listing, int depth, bool is_split, Output& output) {
  depth = ChooseDepth(depth, listing.images, output);
  for (ImageFile& file : listing.images) {
    file.label = FolderLabel(file, depth);
    // As in cats/train.
    if (!is_split && !file.label.empty())
      file.subset =
          SubsetOfPath(file.relative.parent_path().lexically_relative(FromText(file.label)));
  }
  if (is_split) {
    for (const auto& [folder, has_unread_files] : std::exchange(listing.folders, {})) {
      if (folder.has_parent_path() && SubsetOfPath(*folder.begin()) != Subset::kNone &&
          SubsetOfPath(WithoutFirstFolder(folder)) == Subset::kNone) {
        listing.folders[WithoutFirstFolder(folder)] |= has_unread_files;
      }
    }
  }
  std::set<std::string> empty;
  for (const auto& [label, has_unread_files] : FindEmptyClasses(listing, depth))
    empty.insert(label);
  return empty;
}

// As `train` has it, the scenes that are not held out are trained on.
void NameTrainingScenes(std::vector<ImageFile>& images) {
  if (std::ranges::max(images, {}, &ImageFile::subset).subset <= Subset::kTraining) return;
  for (ImageFile& file : images) {
    if (file.annotation) file.subset = std::max(file.subset, Subset::kTraining);
  }
}

}  // namespace

StatusOr<DataSet> ListDataSet(const AuditOptions& options, Output& output) {
  const bool may_have_boxes = !options.no_labels && options.label_depth == 0;
  ASSIGN_OR_RETURN(
      Listing listing,
      may_have_boxes
          ? ListScenes(options.path, {BoxRules::Purpose::kAuditing, options.boxes}, output)
          : ListPath(options.path, output));
  std::vector<ImageFile>& images = listing.images;
  if (images.front().path == options.path) {
    return Error(Code::kInvalidArgument, "{} is a file; give a folder, or a .csv list",
                 AsText(options.path));
  }
  DataSet set{.has_boxes = listing.has_boxes};
  if (listing.has_boxes) {
    NameTrainingScenes(images);
  } else {
    const bool is_split = FindSplit(images).has_value();
    if (is_split) std::ranges::for_each(images, EnterSubset);
    if (images.front().IsListed()) {
      std::ranges::for_each(images, TakeSubsetColumn);
    } else if (!options.no_labels) {
      set.empty_classes = LabelByFolders(listing, options.label_depth, is_split, output);
    }
  }
  for (size_t i = 0; i < images.size(); ++i) {
    // A list may name one file twice, which is for the audit to find.
    images[i].id = fmt::format("{:09}", i);
    std::erase_if(images[i].metadata,
                  [](const auto& pair) { return pair.first != engine::kGroupKey; });
    if (options.no_labels) images[i].label.clear();
  }
  NoteNearlyEqualLabels(images, output);
  set.images = std::move(images);
  return set;
}

std::string_view SubsetName(Subset subset) {
  switch (subset) {
    case Subset::kTraining:
      return "train";
    case Subset::kValidation:
      return "validation";
    case Subset::kTest:
      return "test";
    default:
      return "";
  }
}

std::map<std::string, int> CountLabels(const ImageFile& file) {
  std::map<std::string, int> counts;
  if (file.annotation) {
    for (const v1::LabelledBox& box : file.annotation->boxes()) ++counts[box.label()];
  } else if (!file.label.empty()) {
    counts[file.label] = 1;
  }
  return counts;
}

std::string DescribeLabels(const ImageFile& file) {
  if (!file.annotation) return file.label;
  std::vector<std::string> counts;
  for (const auto& [label, count] : CountLabels(file))
    counts.push_back(fmt::format("{} {}", count, label));
  return counts.empty() ? "no objects" : fmt::format("{}", fmt::join(counts, ", "));
}

}  // namespace bocage::cli
