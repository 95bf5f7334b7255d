// The part of `classify` that `evaluate` shares.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "cli/commands/commands.h"
#include "cli/image_files.h"
#include "cli/input/label_conflicts.h"

namespace bocage::cli {

using ClassifiedFile = std::function<Status(const ImageFile& file, const std::string& model,
                                            const StatusOr<v1::Classification>& answer)>;

// `conflicts`, if given, sees each file.
Status ClassifyFiles(const Client& client, std::span<const ImageFile> files,
                     const v1::ClassifyOptions& options, Output& output,
                     const ClassifiedFile& classified, LabelConflicts* conflicts = nullptr);

}  // namespace bocage::cli
