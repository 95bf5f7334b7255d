#include "cli/annotations/sources.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "cli/annotations/image_index.h"
#include "cli/annotations/layout.h"
#include "cli/input/folder_walk.h"

namespace bocage::cli {
namespace {

std::string LowerExtension(const std::filesystem::path& file) {
  return absl::AsciiStrToLower(file.extension().string());
}

bool ReadFileOfScenes(const std::filesystem::path& file, WrittenScenes& written) {
  const std::string extension = LowerExtension(file);
  if (extension == ".json") return ReadCoco(file, written);
  return (extension == ".csv" || extension == ".tsv") && ReadBoxList(file, written);
}

// For images/ or images/train/, the files of labels/ or labels/train/; and so for VOC's folders.
std::set<std::filesystem::path> FilesOfSisterFolder(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  const fs::path full = FullPath(folder);
  std::set<fs::path> files;
  if (!IsImagesName(full.filename()) && !IsImagesName(full.parent_path().filename())) return files;
  for (const auto& sister :
       {SwapFolder(full, "images", "labels"), SwapFolder(full, "jpegimages", "Annotations")}) {
    std::error_code error;
    for (fs::directory_iterator entry(sister.value_or(""), error), end; entry != end;
         entry.increment(error)) {
      if (entry->is_regular_file(error) && !entry->path().filename().native().starts_with('.'))
        files.insert(entry->path());
    }
  }
  return files;
}

// In YOLO's folders, an image with no file of labels has no objects.
void AddUnlabelledScenes(const Listing& listing, std::span<const std::filesystem::path> texts,
                         WrittenScenes& written) {
  std::set<std::filesystem::path> folders;
  std::set<std::string> labelled;
  const auto key = [](const std::filesystem::path& file) {
    return absl::AsciiStrToLower(FullPath(file).replace_extension().string());
  };
  for (const std::filesystem::path& text : texts) {
    folders.insert(FullPath(text).parent_path());
    labelled.insert(key(text));
  }
  for (const ImageFile& image : listing.images) {
    const std::filesystem::path full = FullPath(image.path);
    const auto labels = SwapFolder(full, "images", "labels");
    if (!labels || !folders.contains(labels->parent_path()) || labelled.contains(key(*labels)))
      continue;
    written.scenes.push_back(
        {.file = image.path, .origin = image.Name(), .image_names = {full}, .has_own_file = true});
  }
}

}  // namespace

AnnotatedSet ReadAnnotatedFolder(const std::filesystem::path& folder, Listing listing,
                                 std::optional<YoloSettings> settings) {
  AnnotatedSet set{folder, std::move(listing), std::move(settings)};
  std::vector<std::filesystem::path> files = set.listing.side_files;
  std::ranges::copy(FilesOfSisterFolder(folder), std::back_inserter(files));
  std::map<std::string, std::vector<std::filesystem::path>> by_extension;
  for (const std::filesystem::path& file : files)
    by_extension[LowerExtension(file)].push_back(file);

  // Where several speak of one image, the first counts.
  int read = 0;
  for (const auto& file : by_extension[".xml"]) read += int{ReadVoc(file, set.written)};
  int labels = 0;
  if (const auto& texts = by_extension[".txt"]; !texts.empty()) {
    const ImageIndex index(folder, set.listing.images);
    labels = ReadYolo(
        folder, texts, [&](const auto& file) { return index.HasStemOf(file); }, set.written,
        set.settings);
  }
  for (const auto& file : files) read += int{ReadFileOfScenes(file, set.written)};
  if (labels > 0) AddUnlabelledScenes(set.listing, by_extension[".txt"], set.written);
  set.listing.skipped = std::max(0, set.listing.skipped - read - labels);
  return set;
}

std::optional<AnnotatedSet> ReadAnnotationFile(const std::filesystem::path& file, Output& output) {
  namespace fs = std::filesystem;
  AnnotatedSet set{.root = file.parent_path(), .is_one_file = true};
  if (!ReadFileOfScenes(file, set.written)) return std::nullopt;
  std::map<fs::path, fs::path> images;  // By their full paths.
  bool lacks_some = false;
  for (const WrittenScene& scene : set.written.scenes) {
    const fs::path path = set.root / scene.image_names.front();
    std::error_code error;
    if (fs::is_regular_file(path, error)) {
      images.emplace(FullPath(path), path);
    } else {
      lacks_some = true;
    }
  }
  if (absl::AsciiStrToLower(FullPath(set.root).filename().string()) == "annotations")
    set.root /= "..";
  set.root = (set.root / ".").lexically_normal();
  if (lacks_some) {
    for (const ImageFile& image : WalkFolder(set.root, output).images)
      images.emplace(FullPath(image.path), image.path);
  }
  for (const auto& [full, path] : images)
    set.listing.images.push_back({.path = path, .relative = path.filename()});
  return set;
}

std::set<std::filesystem::path> FindAnnotatedImages(const std::filesystem::path& folder) {
  Remarks ignored;
  Output quiet(ignored);
  const AnnotatedSet set = ReadAnnotatedFolder(folder, WalkFolder(folder, quiet));
  const ImageIndex index(folder, set.listing.images);
  std::set<std::filesystem::path> annotated;
  for (const WrittenScene& scene : set.written.scenes) {
    const StatusOr<ImageIndex::Match> match = index.Find(scene);
    if (!match.ok()) continue;
    const std::filesystem::path& image = set.listing.images[match->image].path;
    // A scene whose file is the image itself stands for a missing file of YOLO labels.
    if (scene.file != image) annotated.insert(FullPath(image));
  }
  return annotated;
}

}  // namespace bocage::cli
