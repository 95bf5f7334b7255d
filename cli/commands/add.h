// The part of `add` that `train` shares.
#pragma once

#include <functional>
#include <string>

#include "cli/commands/commands.h"
#include "cli/image_files.h"

namespace bocage::cli {

using AddedFile = std::function<void(const ImageFile& file, const std::string& id,
                                     const StatusOr<v1::AddImageResult>& result)>;

// Whether the name of an image's folder replaces a label that it has.
enum class FolderLabels : uint8_t { kReplace, kFillIn };

// Stores files, with the label, id and metadata of `options`, and reads only those that have
// changed. Returns a line that sums up.
StatusOr<std::string> AddFiles(const Client& client, const Listing& listing,
                               const AddOptions& options, FolderLabels labels, Output& output,
                               const AddedFile& added);

}  // namespace bocage::cli
