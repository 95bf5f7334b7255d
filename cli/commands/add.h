// The part of `add` that `train` shares.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "cli/commands/commands.h"
#include "cli/image_files.h"

namespace bocage::cli {

using AddedFile = std::function<void(const ImageFile& file, const std::string& id,
                                     const StatusOr<v1::AddImageResult>& result)>;

// Stores files, with the label and id of `options` if it has them. Returns a line that sums up.
StatusOr<std::string> AddFiles(const Client& client, std::span<const ImageFile> files,
                               const AddOptions& options, Output& output, const AddedFile& added);

}  // namespace bocage::cli
