#include "cli/input/folder_walk.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "cli/drawing_folder.h"
#include "cli/files.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kImageExtensions = std::to_array<std::string_view>(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif",  ".tiff",
     ".gif", ".bmp",  ".pbm", ".pgm",  ".ppm", ".pnm",  ".heic", ".heif",
     ".hif", ".avif", ".jxl", ".jp2",  ".j2k", ".j2c",  ".jpx"});

// Most of these start like TIFF.
constexpr auto kRawExtensions = std::to_array<std::string_view>(
    {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf",
     ".fff", ".gpr", ".iiq", ".kdc", ".mef", ".mos", ".nef", ".nrw",
     ".orf", ".pef", ".raf", ".rw2", ".rwl", ".sr2", ".srf", ".srw"});

// These are images inside, but stand beside the real one.
constexpr auto kLeftoverExtensions =
    std::to_array<std::string_view>({".jpg_original", ".bak", ".tmp", ".part", ".crdownload"});

// Thumbnails, metadata and notes, which nobody takes for an image of their own.
constexpr auto kSideExtensions = std::to_array<std::string_view>(
    {".thm", ".ovr", ".xmp", ".aae", ".json", ".xml", ".yaml", ".yml", ".txt", ".csv", ".tsv",
     ".md", ".names", ".labels", ".cache"});

// Systems keep thumbnails, metadata and deleted files under these names.
constexpr auto kSystemNames = std::to_array<std::string_view>(
    {"@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "$recycle.bin",
     "recycler", "system volume information", "lost+found", "__macosx", "thumbs.db", "ehthumbs.db",
     "desktop.ini", "icon\r", "bocage.db"});

bool IsAmong(const auto& names, const fs::path& name) {
  return std::ranges::count(names, absl::AsciiStrToLower(name.string())) > 0;
}

bool IsHidden(const std::string& name) {
  // `classify --explain` gives its drawings that ending.
  return name.starts_with('.') || IsAmong(kSystemNames, name) ||
         name.ends_with(kExplanationSuffix) || name.ends_with(kDetectionSuffix) ||
         name.ends_with(kMatchesSuffix);
}

bool Holds(const fs::path& outer, const fs::path& inner) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

// Why a file is not read, or nothing if it is.
std::string_view ReasonToSkip(const fs::directory_entry& entry) {
  // Opening a pipe would wait for ever.
  if (std::error_code error; !entry.is_regular_file(error)) return "not an ordinary file";
  const fs::path extension = entry.path().extension();
  if (IsAmong(kImageExtensions, extension)) return {};
  if (IsAmong(kRawExtensions, extension)) return "a camera's RAW file; export it as JPEG";
  if (IsAmong(kLeftoverExtensions, extension)) return "a backup or an unfinished download";
  return HasImageContent(entry.path()) ? "" : "not of a format that Bocage reads";
}

class FolderWalk {
 public:
  FolderWalk(fs::path root, Output& output) : root_(std::move(root)), output_(output) {}

  Listing Run() && {
    Visit(root_, {});
    return std::move(listing_);
  }

 private:
  using NamesByCause = std::map<std::string_view, std::vector<std::string>>;

  void Visit(const fs::path& folder, const fs::path& relative) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (error) return Fail(folder, error.message());
    if (std::ranges::any_of(open_, [&](const fs::path& open) { return Holds(real, open); })) {
      output_.Note(fmt::format("{}: passed over, as it links to a folder above", AsText(folder)));
      return;
    }
    std::set<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      if (!IsHidden(entry->path().filename())) entries.insert(*entry);
    }
    if (error) Fail(folder, error.message());
    open_.push_back(real);
    NamesByCause left_out;
    for (const fs::directory_entry& entry : entries)
      Look(entry, relative / entry.path().filename(), left_out);
    open_.pop_back();
    if (!relative.empty()) listing_.folders[relative] = !left_out.empty();
    for (const auto& [cause, names] : left_out) {
      output_.Note(
          fmt::format("{}: skipped {} ({})", AsText(folder), fmt::join(names, ", "), cause));
    }
  }

  void Look(const fs::directory_entry& entry, const fs::path& relative, NamesByCause& left_out) {
    const fs::path& path = entry.path();
    std::error_code error;
    if (entry.is_directory(error)) return Visit(path, relative);
    if (error) {
      std::error_code no_link;
      const fs::path target = fs::read_symlink(path, no_link);
      return Fail(path, no_link ? error.message()
                                : fmt::format("cannot follow the link to {}: {}", AsText(target),
                                              error.message()));
    }
    if (IsAmong(kSideExtensions, path.extension())) {
      ++listing_.skipped;
      if (entry.is_regular_file(error)) listing_.side_files.push_back(path);
    } else if (const std::string_view cause = ReasonToSkip(entry); !cause.empty()) {
      ++listing_.skipped;
      left_out[cause].push_back(AsText(path.filename()));
    } else {
      listing_.images.push_back({.path = path, .relative = relative});
    }
  }

  void Fail(const fs::path& path, std::string_view cause) {
    output_.Fail(fmt::format("{}: {}", AsText(path), cause));
    ++listing_.failed;
  }

  fs::path root_;
  Output& output_;
  Listing listing_;
  std::vector<fs::path> open_;  // The real paths of the folders on the way here.
};

}  // namespace

Listing WalkFolder(const fs::path& folder, Output& output) {
  return FolderWalk(folder, output).Run();
}

}  // namespace bocage::cli
