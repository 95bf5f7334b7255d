#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "imaging/decode.h"

namespace bocage::cli {

inline constexpr std::string_view kStandardInput = "-";

// Refuses a file past the size that can be sent. An error does not name the file. kStandardInput
// gives the same bytes each time.
StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Whether a file starts as an image does, whatever its name.
bool HasImageContent(const std::filesystem::path& path);

// A hash of a file's inode, size and times. Empty if the file is too new for that to be reliable.
std::string FileStamp(const std::filesystem::path& path);

// Decodes on this machine, with no server. An error does not name the file.
StatusOr<imaging::DecodedImage> ReadImage(const std::filesystem::path& path);

// Makes the file's folder if need be.
Status WriteFile(const std::filesystem::path& path, std::string_view bytes);

// The same, but fails with ALREADY_EXISTS rather than replace anything, and leaves no part of a
// file.
Status WriteNewFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace bocage::cli
