// Lists of images, as spreadsheets save them. docs/input.md describes the columns.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "cli/input/image_file.h"
#include "core/base/status.h"

namespace bocage::cli {

// `list` is where the bytes came from. A list with a doubtful row is refused whole, by its name and
// the line. Whether the files exist is not checked.
StatusOr<std::vector<ImageFile>> ParseImageList(std::string_view bytes,
                                                const std::filesystem::path& list);

}  // namespace bocage::cli
