#include "cli/annotations/layout.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "cli/input/folder_labels.h"

namespace bocage::cli {

namespace fs = std::filesystem;

Subset SubsetOfPath(const fs::path& path) {
  for (const fs::path& name : path) {
    const std::string word = absl::AsciiStrToLower(name.string());
    if (IsTrainingName(word) || word == "trainval") return Subset::kTraining;
    if (IsHeldOutName(word)) return word.starts_with("test") ? Subset::kTest : Subset::kValidation;
  }
  return Subset::kNone;
}

Subset SubsetOfName(const fs::path& file) {
  const std::string stem = file.stem();
  fs::path words;
  for (const absl::string_view word : absl::StrSplit(stem, absl::ByAnyChar("_-. ")))
    words /= std::string(word);
  return SubsetOfPath(words);
}

bool IsTrainvalName(const fs::path& file) {
  return absl::AsciiStrToLower(file.stem().string()).find("trainval") != std::string::npos;
}

bool IsImagesName(const std::string& name) {
  const std::string word = absl::AsciiStrToLower(name);
  return word == "images" || word == "jpegimages";
}

std::optional<fs::path> SwapFolder(const fs::path& path, const std::string& from,
                                   const std::string& to) {
  fs::path below;
  for (fs::path above = path; above.has_relative_path(); above = above.parent_path()) {
    const bool is_it = absl::AsciiStrToLower(above.filename().string()) == from;
    const fs::path name = is_it ? fs::path(to) : above.filename();
    below = below.empty() ? name : name / below;
    if (is_it) return above.parent_path() / below;
  }
  return std::nullopt;
}

std::vector<fs::path> FoldersOfSet(const fs::path& folder, const fs::path& root) {
  const std::string within = FullPath(root) / "";
  std::vector<fs::path> folders = {folder};
  for (fs::path full = FullPath(folder); full.has_relative_path(); full = full.parent_path()) {
    const std::string name = absl::AsciiStrToLower(full.filename().string());
    if (!full.native().starts_with(within) && SubsetOfPath(name) == Subset::kNone &&
        !IsImagesName(name) && name != "labels") {
      break;
    }
    folders.push_back((folders.back() / "..").lexically_normal());
  }
  return folders;
}

fs::path FullPath(const fs::path& path) {
  return (fs::absolute(path / ".").lexically_normal()).parent_path();
}

}  // namespace bocage::cli
