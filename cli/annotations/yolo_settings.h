#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace bocage::cli {

// What a YOLO data set's data.yaml, or its file of classes, says.
struct YoloSettings {
  std::filesystem::path file;
  std::filesystem::path root;  // As `path` gives it; it may be stale.
  std::map<int, std::string> names;
  bool has_keypoints = false;
  // The folders or lists under `train`, `val` and `test`, as they are written.
  std::map<std::string, std::vector<std::string>> sets;
};

// Nothing if it names no classes. Fails, with file and line, if it is broken.
StatusOr<std::optional<YoloSettings>> ReadYoloYaml(const std::filesystem::path& file);

// Those that lie in the folder itself. Fails, with file and line, if they are broken.
StatusOr<std::optional<YoloSettings>> FindYoloSettings(const std::filesystem::path& folder);

}  // namespace bocage::cli
