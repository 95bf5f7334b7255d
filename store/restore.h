#pragma once

#include <filesystem>

#include "core/base/status.h"

namespace bocage::store {

// Makes `folder` the database that a backup holds. One that is there already, damaged or not, needs
// `overwrite`, and stays whole until the new one is. Files that are not the database's stay too.
Status Restore(const std::filesystem::path& backup, const std::filesystem::path& folder,
               bool overwrite);

}  // namespace bocage::store
