#pragma once

#include <filesystem>

namespace bocage::cli {

// How many cores this process may keep busy: those that it may run on, within the CPU limit of its
// container or service, rounded up. `root` is where /proc and /sys are.
int CountCores(const std::filesystem::path& root = "/");

}  // namespace bocage::cli
