// The backup file, which docs/storage.md describes.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "store/batch.h"
#include "store/view.h"

namespace bocage::store {

// Gives `emit` the bytes of a backup, at most 1 MiB at a time.
Status WriteBackup(const View& snapshot, const std::function<Status(std::string_view)>& emit);

// Gives `take` the keys and values, each block once it is verified. The backup is whole only if
// this succeeds.
Status ReadBackup(const std::filesystem::path& file, const std::function<Status(Batch)>& take);

}  // namespace bocage::store
