#include "cli/image_files.h"

#include <absl/strings/ascii.h>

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

// Workbooks are here to be told what to do.
constexpr auto kListExtensions =
    std::to_array<std::string_view>({".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods"});

bool HasListName(const fs::path& path) {
  return std::ranges::count(kListExtensions, absl::AsciiStrToLower(path.extension().string())) > 0;
}

StatusOr<Listing> ReadList(const std::string& path) {
  StatusOr<std::string> bytes = ReadFile(path);
  if (!bytes.ok()) {
    return Error(bytes.status().code(), "{}: {}", AsText(path), MessageOf(bytes.status()));
  }
  ASSIGN_OR_RETURN(std::vector<ImageFile> images, ParseImageList(*bytes, path));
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

void LabelByFolders(int depth, std::vector<ImageFile>& files, Output& output) {
  if (depth == 0) {
    depth = GuessLabelDepth(files);
    if (const auto choice = DescribeLabelDepth(files, depth)) output.Note(*choice);
  }
  for (ImageFile& file : files) file.label = FolderLabel(file, depth);
}

void LabelUnlessSplit(const std::string& folder, int depth, std::vector<ImageFile>& files,
                      Output& output) {
  if (depth > 0 || !FindSplit(files)) return LabelByFolders(depth, files, output);
  output.Note(
      fmt::format("{} holds sets such as train/ and test/, so its folders give no labels; add each "
                  "set on its own for those.",
                  AsText(folder)));
}

void NoteNearlyEqualLabels(const std::vector<ImageFile>& files, Output& output) {
  std::map<std::string, std::string_view> first_spellings;
  for (const ImageFile& file : files) {
    const std::string_view first =
        first_spellings.try_emplace(absl::AsciiStrToLower(file.label), file.label).first->second;
    if (first == file.label) continue;
    output.Note(fmt::format("'{}' and '{}' count as two classes.", first, file.label));
    return;
  }
}

}  // namespace

StatusOr<Listing> ListPath(const std::string& path, Output& output) {
  std::error_code error;
  if (fs::is_directory(path, error)) {
    Listing listing = WalkFolder(path, output);
    if (!listing.images.empty()) return listing;
    return Error(
        Code::kNotFound,
        "{} holds no image; give a folder of JPEG, PNG, WebP, TIFF, GIF, BMP, PNM, HEIC or "
        "AVIF files",
        AsText(path));
  }
  if (error) return Error(Code::kNotFound, "{}: {}; check the path", AsText(path), error.message());
  if (HasListName(path)) return ReadList(path);
  return Listing{.images = {{.path = path, .relative = fs::path(path).filename()}}};
}

std::vector<ImageFile> FindImages(const std::vector<std::string>& paths, Output& output) {
  return FindImagesToAdd(paths, /*wants_labels=*/false, /*label_depth=*/0, output).images;
}

Listing FindImagesToAdd(const std::vector<std::string>& paths, bool wants_labels, int label_depth,
                        Output& output) {
  Listing all;
  for (const std::string& path : paths) {
    StatusOr<Listing> listing = ListPath(path, output);
    if (!listing.ok()) {
      output.Fail(MessageOf(listing.status()));
      ++all.failed;
      continue;
    }
    if (wants_labels && !listing->images.front().IsListed()) {
      LabelUnlessSplit(path, label_depth, listing->images, output);
    }
    std::ranges::move(listing->images, std::back_inserter(all.images));
    all.skipped += listing->skipped;
    all.failed += listing->failed;
  }
  return all;
}

StatusOr<Listing> FindLabelledImages(const std::string& path, int label_depth, Output& output,
                                     bool provisional, const std::set<std::string>& backgrounds) {
  constexpr std::string_view kLayout = "a sub-folder for each class, such as bolt/ and nut/";
  ASSIGN_OR_RETURN(Listing listing, ListPath(path, output));
  if (!backgrounds.empty()) {
    std::erase_if(listing.images,
                  [&](const ImageFile& file) { return backgrounds.contains(file.Id()); });
  }
  if (listing.images.empty()) {
    return Error(Code::kInvalidArgument,
                 "every image of {} is among the backgrounds; give --backgrounds photos that show "
                 "none of the classes",
                 AsText(path));
  }
  const bool is_list = listing.images.front().IsListed();
  if (!is_list && listing.images.front().path == path) {
    return Error(Code::kInvalidArgument, "{} is a file; give a .csv list, or a folder with {}",
                 AsText(path), kLayout);
  }
  if (!is_list) {
    if (label_depth == 0) RETURN_IF_ERROR(CheckNotSplit(path, listing.images));
    LabelByFolders(provisional ? 1 : label_depth, listing.images, output);
  }
  const auto unlabelled = static_cast<int>(
      std::erase_if(listing.images, [](const ImageFile& file) { return file.label.empty(); }));
  if (listing.images.empty()) {
    return Error(
        Code::kInvalidArgument, "the images of {} have no class; {}", AsText(path),
        is_list ? "give it a column headed 'label'" : fmt::format("sort them into {}", kLayout));
  }
  if (unlabelled > 0) {
    output.Note(fmt::format("Left out {} {} {}.", Count(unlabelled, "image"),
                            is_list ? "with no label in" : "outside the class folders of",
                            AsText(path)));
  }
  listing.skipped += unlabelled;
  NoteNearlyEqualLabels(listing.images, output);
  return listing;
}

}  // namespace bocage::cli
