// The part of `search` that `duplicates` shares.
#pragma once

#include <functional>
#include <span>

#include "cli/commands/commands.h"
#include "cli/image_files.h"

namespace bocage::cli {

using SearchedFile =
    std::function<void(const ImageFile& file, const StatusOr<v1::SearchResult>& result)>;

Status SearchWithFiles(const Client& client, std::span<const ImageFile> files,
                       const SearchOptions& options, Output& output, const SearchedFile& searched);

}  // namespace bocage::cli
