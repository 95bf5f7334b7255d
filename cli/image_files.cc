#include "cli/image_files.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <string_view>

#include "cli/text.h"
#include "imaging/decode.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kImageExtensions = std::to_array<std::string_view>(
    {".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".pbm", ".pgm", ".ppm",
     ".pnm", ".heic", ".heif", ".avif"});

// Systems keep thumbnails and metadata under these names, and `classify --explain` its drawings.
bool IsHidden(const std::string& name) {
  return name.starts_with('.') || name == "@eaDir" || name == "__MACOSX" ||
         name.ends_with(".explained.png");
}

bool HasImageName(const fs::path& path) {
  return std::ranges::count(kImageExtensions, absl::AsciiStrToLower(path.extension().string())) > 0;
}

bool HasImageContent(const fs::path& path) {
  std::array<char, imaging::kSniffedBytes> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return imaging::StartsLikeImage({start.data(), start.size()});
}

class FolderWalk {
 public:
  FolderWalk(fs::path root, std::vector<ImageFile>& found, Output& output)
      : root_(std::move(root)), found_(found), output_(output) {}

  void Visit(const fs::path& relative) {
    const fs::path folder = root_ / relative;
    std::error_code error;
    const auto [ancestor, is_new] = ancestors_.insert(fs::canonical(folder, error));
    if (!is_new) {
      output_.Note(fmt::format("{}: passed over, as it links to a folder above", AsText(folder)));
      return;
    }
    std::set<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      if (!IsHidden(entry->path().filename())) entries.insert(*entry);
    }
    if (error) output_.Fail(fmt::format("{}: {}", AsText(folder), error.message()));
    for (const fs::directory_entry& entry : entries) {
      const fs::path& path = entry.path();
      if (entry.is_directory(error)) {
        Visit(relative / path.filename());
      } else if (HasImageName(path) || (entry.is_regular_file(error) && HasImageContent(path))) {
        found_.push_back({path, relative / path.filename()});
      } else if (error) {
        output_.Fail(fmt::format("{}: {}", AsText(path), error.message()));
      }
    }
    ancestors_.erase(ancestor);
  }

 private:
  fs::path root_;
  std::vector<ImageFile>& found_;
  Output& output_;
  std::set<fs::path> ancestors_;
};

Status NoImages(const std::string& folder) {
  return Error(Code::kNotFound,
               "{} holds no image; give a folder of JPEG, PNG, WebP, TIFF, GIF, BMP, PNM, HEIC or "
               "AVIF files",
               AsText(folder));
}

Status Missing(const std::string& path, const std::error_code& error) {
  return Error(Code::kNotFound, "{}: {}; check the path", AsText(path), error.message());
}

}  // namespace

std::string ImageFile::Name() const { return AsText(path); }

std::string DefaultId(const fs::path& path) {
  return AsText(fs::absolute(path).lexically_normal());
}

std::string ImageFile::Id() const { return DefaultId(path); }

std::string ImageFile::Label() const {
  return relative.has_parent_path() ? AsText(*relative.begin()) : "";
}

std::vector<ImageFile> FindImages(const std::vector<std::string>& paths, Output& output) {
  std::vector<ImageFile> found;
  for (const std::string& path : paths) {
    const size_t before = found.size();
    if (std::error_code error; fs::is_directory(path, error)) {
      FolderWalk(path, found, output).Visit({});
      if (found.size() == before) output.Fail(MessageOf(NoImages(path)));
    } else if (error) {
      output.Fail(MessageOf(Missing(path, error)));
    } else {
      found.push_back({path, fs::path(path).filename()});
    }
  }
  return found;
}

StatusOr<std::vector<ImageFile>> FindLabelledImages(const std::string& folder, Output& output) {
  constexpr std::string_view kLayout = "a sub-folder for each class, such as bolt/ and nut/";
  if (std::error_code error; !fs::is_directory(folder, error)) {
    if (error) return Missing(folder, error);
    return Error(Code::kInvalidArgument, "{} is a file; give a folder with {}", AsText(folder),
                 kLayout);
  }
  std::vector<ImageFile> found;
  FolderWalk(folder, found, output).Visit({});
  if (found.empty()) return NoImages(folder);
  const size_t loose =
      std::erase_if(found, [](const ImageFile& file) { return !file.relative.has_parent_path(); });
  if (found.empty()) {
    return Error(Code::kInvalidArgument, "the images of {} have no class; sort them into {}",
                 AsText(folder), kLayout);
  }
  // Taking these for classes would train a model to tell training images from test images.
  const auto is_in_split = [](const ImageFile& file) {
    static const std::set<std::string> kSplits = {"train", "training", "test",      "testing",
                                                  "val",   "valid",    "validation"};
    return kSplits.contains(absl::AsciiStrToLower(file.Label()));
  };
  if (std::ranges::all_of(found, is_in_split)) {
    return Error(
        Code::kInvalidArgument,
        "{} holds sets such as train/ and test/, not classes; give one of these, such as {}",
        AsText(folder), AsText(fs::path(folder) / *found.back().relative.begin()));
  }
  if (loose > 0) {
    output.Note(fmt::format("Left out {} outside the class folders of {}.",
                            Count(static_cast<int64_t>(loose), "image"), AsText(folder)));
  }
  return found;
}

}  // namespace bocage::cli
