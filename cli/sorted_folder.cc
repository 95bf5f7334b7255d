#include "cli/sorted_folder.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>
#include <system_error>
#include <utility>

#include "cli/files.h"
#include "cli/text.h"
#include "core/base/digest.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnknownFolder = "_unknown";

// Stays well within the 255 bytes that a name may have.
std::string WithFingerprint(std::string name, const std::string& fingerprint) {
  size_t length = std::min<size_t>(name.size(), 200);
  while (length > 0 && (name[length] & 0xc0) == 0x80) --length;  // Not within a character.
  name.resize(length);
  return name + "-" + fingerprint.substr(0, 8);
}

// Percent-encodes what would leave or hide the folder, and what a memory card's file system
// refuses. No two texts get one name.
std::string FolderName(const std::string& text) {
  constexpr size_t kMaxNameBytes = 255;
  constexpr std::string_view kRefused = R"(/\:*?"<>|)";
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    const bool is_unsafe =
        absl::ascii_iscntrl(letter) || kRefused.find(letter) != std::string_view::npos ||
        (i == 0 && (letter == '.' || absl::EqualsIgnoreCase(text, kUnknownFolder))) ||
        (letter == '%' && absl::ascii_isxdigit(text[i + 1]) && absl::ascii_isxdigit(text[i + 2]));
    name +=
        is_unsafe ? fmt::format("%{:02X}", static_cast<uint8_t>(letter)) : std::string(1, letter);
  }
  return name.size() > kMaxNameBytes ? WithFingerprint(name, Fingerprint(text)) : name;
}

// A label such as animals/cats gives the nested folders that it came from.
fs::path FolderOfLabel(const std::string& label) {
  const std::string text = FromText(label);
  const std::vector<std::string> names = absl::StrSplit(text, '/');
  if (std::ranges::any_of(names, &std::string::empty)) return FolderName(text);
  fs::path folder;
  for (const std::string& name : names) folder /= FolderName(name);
  return folder;
}

std::string FingerprintOfFile(const fs::path& file) {
  const StatusOr<std::string> bytes = ReadFile(file);
  return bytes.ok() ? Fingerprint(*bytes) : "";
}

Status WriteError(const fs::path& path, const std::error_code& error) {
  return Error(Code::kFailedPrecondition, "cannot write {}: {}", AsText(path), error.message());
}

}  // namespace

SortedFolder::SortedFolder(fs::path root, bool link) : root_(std::move(root)), link_(link) {}

StatusOr<SortedFolder> SortedFolder::Open(const fs::path& root, std::span<const std::string> labels,
                                          bool link) {
  std::error_code error;
  fs::create_directories(root, error);
  if (error) return WriteError(root, error);
  SortedFolder sorted(root, link);
  sorted.ListEarlierFiles(root / kUnknownFolder);
  for (const std::string& label : labels) sorted.ListEarlierFiles(root / FolderOfLabel(label));
  return sorted;
}

void SortedFolder::ListEarlierFiles(const fs::path& folder) {
  std::error_code error;
  fs::path real = fs::canonical(folder, error);
  if (error) return;
  real_folders_.insert(std::move(real));
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::error_code no_file;
    const uintmax_t size = entry->file_size(no_file);
    if (!no_file) earlier_by_size_[size].unread.push_back(entry->path());
  }
}

bool SortedFolder::Holds(const fs::path& file) const {
  std::error_code error;
  return real_folders_.contains(fs::canonical(fs::absolute(file).parent_path(), error));
}

std::optional<fs::path> SortedFolder::FindEarlier(uintmax_t size, const std::string& fingerprint) {
  const auto same_size = earlier_by_size_.find(size);
  if (same_size == earlier_by_size_.end()) return std::nullopt;
  auto& [unread, by_fingerprint] = same_size->second;
  for (const fs::path& path : std::exchange(unread, {}))
    by_fingerprint.try_emplace(FingerprintOfFile(path), path);
  const auto found = by_fingerprint.find(fingerprint);
  return found == by_fingerprint.end() ? std::nullopt : std::optional(found->second);
}

StatusOr<fs::path> SortedFolder::Place(const fs::path& file,
                                       const std::optional<std::string>& label) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  const std::string fingerprint = Fingerprint(bytes);
  if (std::optional<fs::path> earlier = FindEarlier(bytes.size(), fingerprint)) {
    ++already_there_;
    return *std::move(earlier);
  }
  const fs::path folder = root_ / (label ? FolderOfLabel(*label) : kUnknownFolder);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return WriteError(folder, error);
  const fs::path second_name =
      WithFingerprint(file.stem(), fingerprint) + file.extension().string();
  for (const fs::path& target : {folder / file.filename(), folder / second_name}) {
    Status placed = LinkOrCopy(file, target);
    if (placed.ok()) return target;
    if (!absl::IsAlreadyExists(placed)) return placed;
    if (FingerprintOfFile(target) != fingerprint) continue;
    ++already_there_;
    return target;
  }
  return Error(Code::kAlreadyExists, "{} exists, and is another file",
               AsText(folder / second_name));
}

Status SortedFolder::LinkOrCopy(const fs::path& file, const fs::path& target) {
  std::error_code error;
  // A copy would go through a link that leads nowhere.
  if (fs::exists(fs::symlink_status(target, error))) return absl::AlreadyExistsError("");
  if (link_) {
    fs::create_hard_link(fs::canonical(file, error), target, error);
    linked_ += int{!error};
    if (!error) return OkStatus();
  }
  if (!fs::copy_file(file, target, error)) {
    if (error == std::errc::file_exists) return absl::AlreadyExistsError("");
    std::error_code ignored;
    fs::remove(target, ignored);  // It may be half written.
    return WriteError(target, error);
  }
  ++copied_;
  // People find photos by their dates.
  const fs::file_time_type modified = fs::last_write_time(file, error);
  if (!error) fs::last_write_time(target, modified, error);
  return OkStatus();
}

std::string SortedFolder::Summary() const {
  std::vector<std::string> counts;
  for (const auto& [count, what] :
       {std::pair(linked_, "linked"), {copied_, "copied"}, {already_there_, "already there"}}) {
    if (count > 0) counts.push_back(fmt::format("{} {}", count, what));
  }
  if (counts.empty()) counts.emplace_back("nothing");
  return fmt::format("Sorted into {}: {}.", AsText(root_), fmt::join(counts, ", "));
}

}  // namespace bocage::cli
