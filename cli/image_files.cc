#include "cli/image_files.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "cli/files.h"
#include "cli/input/folder_labels.h"
#include "cli/input/folder_walk.h"
#include "cli/input/image_list.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

// Workbooks are listed so that their error can say how to save them as CSV.
constexpr auto kListExtensions =
    std::to_array<std::string_view>({".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods"});

bool HasListName(const fs::path& path) {
  return std::ranges::count(kListExtensions, absl::AsciiStrToLower(path.extension().string())) > 0;
}

StatusOr<Listing> ReadList(const std::string& path) {
  StatusOr<std::string> bytes = ReadFile(path);
  if (!bytes.ok()) return WithContext(AsText(path), bytes.status());
  ASSIGN_OR_RETURN(std::vector<ImageFile> images, ParseImageList(*bytes, path));
  for (ImageFile& file : images) {
    if (file.path == kStandardInput) file.path = "." / file.path;
  }
  return Listing{.images = std::move(images)};
}

// Taking such folders for classes would train a model to tell training images from test images.
Status CheckNotSplit(const fs::path& folder, const std::vector<ImageFile>& files) {
  const std::optional<Split> split = FindSplit(files);
  if (!split) return OkStatus();
  std::string advice;
  if (!split->training.empty()) advice = "train on " + AsText(folder / split->training);
  if (!split->held_out.empty()) {
    advice +=
        (advice.empty() ? "evaluate on " : " and evaluate on ") + AsText(folder / split->held_out);
  }
  return Error(
      Code::kInvalidArgument,
      "{} holds sets such as train/ and test/, not classes; {}, or give --label-depth 1 if "
      "they are classes",
      AsText(folder), advice);
}

void LabelUnlessSplit(const std::string& folder, int depth, Listing& listing, Output& output) {
  if (depth == 0 && FindSplit(listing.images)) {
    return output.Note(fmt::format(
        "{} holds sets such as train/ and test/, so its folders give no labels; add each "
        "set on its own for those.",
        AsText(folder)));
  }
  depth = ChooseDepth(depth, listing.images, output);
  for (ImageFile& file : listing.images) file.label = FolderLabel(file, depth);
  for (const auto& [label, has_unread_files] : FindEmptyClasses(listing, depth)) {
    output.Note(fmt::format("The folder '{}' holds no image.", label));
  }
}

// A class whose files were all passed over is a failure. An empty folder may be no class at all.
void ReportEmptyClasses(const Listing& listing, int depth, Output& output) {
  for (const auto& [label, has_unread_files] : FindEmptyClasses(listing, depth)) {
    if (has_unread_files) {
      output.Fail(fmt::format(
          "the class '{}' is left out, as none of its files is an image that Bocage reads", label));
    } else {
      output.Note(fmt::format("The folder '{}' holds no image, so it is no class.", label));
    }
  }
}

void LeaveOutUnlabelled(const std::string& path, Listing& listing, Output& output) {
  std::vector<std::string> names;
  for (const ImageFile& file : listing.images) {
    if (file.label.empty()) names.push_back(AsText(file.relative));
  }
  if (names.empty()) return;
  output.Note(fmt::format(
      "Left out {} {} {}: {}", Count(std::ssize(names), "image"),
      listing.images.front().IsListed() ? "with no label in" : "outside the class folders of",
      AsText(path), fmt::join(names, ", ")));
  listing.skipped += static_cast<int>(
      std::erase_if(listing.images, [](const ImageFile& file) { return file.label.empty(); }));
}

}  // namespace

int ChooseDepth(int depth, const std::vector<ImageFile>& files, Output& output) {
  if (depth > 0) return depth;
  depth = GuessLabelDepth(files);
  if (const auto choice = DescribeLabelDepth(files, depth)) output.Note(*choice);
  return depth;
}

void NoteNearlyEqualLabels(const std::vector<ImageFile>& files, Output& output) {
  std::vector<std::string> labels;
  for (const ImageFile& file : files) {
    labels.push_back(file.label);
    if (!file.annotation) continue;
    for (const v1::LabelledBox& box : file.annotation->boxes()) labels.push_back(box.label());
  }
  std::map<std::string, std::string_view> first_spellings;
  for (const std::string& label : labels) {
    const std::string_view first =
        first_spellings.try_emplace(absl::AsciiStrToLower(label), label).first->second;
    if (first == label) continue;
    output.Note(fmt::format("'{}' and '{}' count as two classes.", first, label));
    return;
  }
}

StatusOr<Listing> ListPath(const std::string& path, Output& output) {
  if (path == kStandardInput) return Listing{.images = {{.path = path, .relative = "stdin"}}};
  std::error_code error;
  if (fs::is_directory(path, error)) {
    Listing listing = WalkFolder(path, output);
    if (!listing.images.empty()) return listing;
    return Error(Code::kNotFound, "{} holds no image; give a folder of {} files", AsText(path),
                 imaging::kFormatNames);
  }
  if (error) return Error(Code::kNotFound, "{}: {}; check the path", AsText(path), error.message());
  if (HasListName(path)) return ReadList(path);
  return Listing{.images = {{.path = path, .relative = fs::path(path).filename()}}};
}

std::vector<ImageFile> FindImages(const std::vector<std::string>& paths, Output& output) {
  return FindImagesToAdd(paths, /*wants_labels=*/false, /*label_depth=*/0, output).images;
}

Listing FindImagesToAdd(const std::vector<std::string>& paths, bool wants_labels, int label_depth,
                        Output& output, bool insists_on_boxes) {
  Listing all;
  for (const std::string& path : paths) {
    StatusOr<Listing> listing =
        wants_labels && label_depth == 0
            ? ListScenes(path, {BoxRules::Purpose::kAdding, insists_on_boxes}, output)
            : ListPath(path, output);
    if (!listing.ok()) {
      output.Fail(listing.status());
      ++all.failed;
      continue;
    }
    if (wants_labels && !listing->has_boxes && !listing->images.front().IsListed()) {
      LabelUnlessSplit(path, label_depth, *listing, output);
    }
    std::ranges::move(listing->images, std::back_inserter(all.images));
    all.skipped += listing->skipped;
    all.failed += listing->failed;
  }
  return all;
}

StatusOr<Listing> FindLabelledImages(const std::string& path, const LabelRules& rules,
                                     Output& output) {
  constexpr std::string_view kLayout = "a sub-folder for each class, such as bolt/ and nut/";
  ASSIGN_OR_RETURN(Listing listing, rules.boxes && rules.depth == 0
                                        ? ListScenes(path, *rules.boxes, output)
                                        : ListPath(path, output));
  std::erase_if(listing.images, [&](const ImageFile& file) {
    if (rules.backgrounds.empty() || !rules.backgrounds.contains(file.Id())) return false;
    for (fs::path folder; const fs::path& name : file.relative)
      listing.folders.erase(folder /= name);
    return true;
  });
  if (listing.images.empty()) {
    return Error(Code::kInvalidArgument,
                 "every image of {} is among the backgrounds; give --backgrounds photos that show "
                 "none of the classes",
                 AsText(path));
  }
  if (listing.has_boxes) {
    NoteNearlyEqualLabels(listing.images, output);
    return listing;
  }
  const bool is_list = listing.images.front().IsListed();
  if (!is_list && listing.images.front().path == path) {
    return Error(Code::kInvalidArgument, "{} is a file; give a .csv list, or a folder with {}",
                 AsText(path), kLayout);
  }
  if (!is_list) {
    int depth = rules.depth;
    if (depth == 0) RETURN_IF_ERROR(CheckNotSplit(path, listing.images));
    if (depth == 0 && !rules.known.empty()) depth = LabelDepthFor(listing.images, rules.known);
    depth = ChooseDepth(depth, listing.images, output);
    for (ImageFile& file : listing.images) file.label = FolderLabel(file, depth);
    ReportEmptyClasses(listing, depth, output);
  }
  if (std::ranges::all_of(listing.images, &std::string::empty, &ImageFile::label)) {
    return Error(
        Code::kInvalidArgument, "the images of {} have no class; {}", AsText(path),
        is_list
            ? "give it a column headed 'label'"
            : fmt::format("sort them into {}; or give their boxes as Pascal VOC, YOLO, COCO or CSV",
                          kLayout));
  }
  LeaveOutUnlabelled(path, listing, output);
  NoteNearlyEqualLabels(listing.images, output);
  return listing;
}

}  // namespace bocage::cli
