// What the names of a data set's folders and files say.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bocage::cli {

enum class Subset : uint8_t { kNone, kTraining, kValidation, kTest };

// By the first of its names that is such as train, val2017 or Test.
Subset SubsetOfPath(const std::filesystem::path& path);

// By the words of a file's name, such as instances_val2017.json.
Subset SubsetOfName(const std::filesystem::path& file);

// Whether a file is named as holding the training and the validation set together.
bool IsTrainvalName(const std::filesystem::path& file);

// Whether a folder is called `images` or `JPEGImages`, in any case.
bool IsImagesName(const std::string& name);

// The path with its last folder called `from`, in any case, renamed. Nothing if it has none.
std::optional<std::filesystem::path> SwapFolder(const std::filesystem::path& path,
                                                const std::string& from, const std::string& to);

// The folder and those above it, as far as they belong to the data set: up to `root`, and on for as
// long as their names are such as train/ and images/.
std::vector<std::filesystem::path> FoldersOfSet(const std::filesystem::path& folder,
                                                const std::filesystem::path& root);

// Absolute, with no dots and no slash at its end.
std::filesystem::path FullPath(const std::filesystem::path& path);

}  // namespace bocage::cli
