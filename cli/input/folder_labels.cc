#include "cli/input/folder_labels.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "cli/text.h"

namespace bocage::cli {
namespace {

// The names on the way to a folder that holds images.
using Branch = std::vector<std::string>;

Branch BranchOf(const ImageFile& file) {
  const std::filesystem::path folder = file.relative.parent_path();
  return {folder.begin(), folder.end()};
}

// Leaves out the root.
std::set<Branch> BranchesOf(std::span<const ImageFile> files) {
  std::set<Branch> branches;
  for (const ImageFile& file : files) branches.insert(BranchOf(file));
  branches.erase(Branch());
  return branches;
}

// The word that a name such as train, Training_set or val2017 is made of.
std::string SetWord(const std::string& name) {
  std::string word = absl::AsciiStrToLower(name);
  const auto drop = [&](std::initializer_list<std::string_view> endings) {
    const auto* ending =
        std::ranges::find_if(endings, [&](auto end) { return word.ends_with(end); });
    if (ending != endings.end()) word.resize(word.size() - ending->size());
  };
  const auto drop_separator = [&] { drop({"_", "-", " "}); };
  word.erase(word.find_last_not_of("0123456789") + 1);
  drop_separator();
  drop({"set"});
  drop_separator();
  drop({"data", "images"});
  drop_separator();
  return word;
}

std::filesystem::path FirstFolders(const std::filesystem::path& folder, int depth) {
  std::filesystem::path first;
  for (const std::filesystem::path& name : folder) {
    if (depth-- > 0) first /= name;
  }
  return first;
}

// Whether the folders at `level`, counted from 0, divide those above them into kinds.
bool NamesKinds(const std::set<Branch>& branches, size_t level) {
  std::map<std::string, Branch> parent_of;
  std::set<Branch> parents;
  for (const Branch& branch : branches) {
    if (branch.size() <= level) return false;
    const std::string& name = branch[level];
    const Branch parent(branch.begin(), branch.begin() + static_cast<ptrdiff_t>(level));
    parents.insert(parent);
    if (std::ranges::any_of(name, absl::ascii_isdigit) || IsTrainingName(name) ||
        IsHeldOutName(name) ||
        parent_of.try_emplace(absl::AsciiStrToLower(name), parent).first->second != parent) {
      return false;
    }
  }
  return parent_of.size() > parents.size();
}

}  // namespace

bool IsTrainingName(const std::string& name) {
  const std::string word = SetWord(name);
  return word == "train" || word == "training";
}

bool IsHeldOutName(const std::string& name) {
  static const std::set<std::string> kWords = {"test",       "testing", "val",       "valid",
                                               "validation", "eval",    "evaluation"};
  return kWords.contains(SetWord(name));
}

std::string FolderLabel(const ImageFile& file, int depth) {
  return AsText(FirstFolders(file.relative.parent_path(), depth));
}

std::map<std::string, bool> FindEmptyClasses(const Listing& listing, int depth) {
  std::set<std::filesystem::path> with_images;
  for (const Branch& branch : BranchesOf(listing.images)) {
    std::filesystem::path folder;
    for (const std::string& name : branch) with_images.insert(folder /= name);
  }
  std::map<std::string, bool> classes;
  for (const auto& [folder, has_unread_files] : listing.folders) {
    const std::filesystem::path name = FirstFolders(folder, depth);
    if (!with_images.contains(name)) classes[AsText(name)] |= has_unread_files;
  }
  return classes;
}

int GuessLabelDepth(std::span<const ImageFile> files) {
  const std::set<Branch> branches = BranchesOf(files);
  int depth = 1;
  while (NamesKinds(branches, depth)) ++depth;
  return depth;
}

int LabelDepthFor(std::span<const ImageFile> files, const std::set<std::string>& labels) {
  std::vector<int> known(1);  // For each depth from 1.
  for (const Branch& branch : BranchesOf(files))
    known.resize(std::max(known.size(), branch.size()));
  for (const ImageFile& file : files) {
    for (int i = 0; i < std::ssize(known); ++i)
      known[i] += int{labels.contains(FolderLabel(file, i + 1))};
  }
  return static_cast<int>(std::ranges::max_element(known) - known.begin()) + 1;
}

std::optional<std::string> DescribeLabelDepth(std::span<const ImageFile> files, int depth) {
  const int other = depth == 1 ? 2 : depth - 1;
  const auto example = std::ranges::find_if(files, [&](const ImageFile& file) {
    return FolderLabel(file, depth) != FolderLabel(file, other);
  });
  if (example == files.end()) return std::nullopt;
  return fmt::format(
      "The folders are nested, and labels are such as '{}'; --label-depth {} makes that '{}'.",
      FolderLabel(*example, depth), other, FolderLabel(*example, other));
}

std::optional<Split> FindSplit(std::span<const ImageFile> files) {
  Split split;
  bool has_others = false;
  bool has_nested_others = false;
  int training_classes = 0;
  for (const Branch& branch : BranchesOf(files)) {
    if (IsTrainingName(branch[0])) {
      if (split.training.empty()) split.training = branch[0];
      training_classes += int{branch.size() > 1};
    } else if (IsHeldOutName(branch[0])) {
      if (split.held_out.empty()) split.held_out = branch[0];
    } else {
      has_others = true;
      has_nested_others |= branch.size() > 1;
    }
  }
  // Beside car/, train/ is a class; so is valid/ beside invalid/.
  const bool is_split = split.training.empty() ? !split.held_out.empty() && !has_others
                                               : !split.held_out.empty() || !has_others ||
                                                     (training_classes > 1 && !has_nested_others);
  return is_split ? std::optional(split) : std::nullopt;
}

}  // namespace bocage::cli
