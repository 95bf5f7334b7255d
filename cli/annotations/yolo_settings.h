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
  std::map<int, std::string> names;
  bool has_keypoints = false;
  // The folders or lists under `train`, `val` and `test`, as they are written.
  std::map<std::string, std::vector<std::string>> sets;
};

// Those that lie in the folder itself. Fails, with file and line, if they are broken.
StatusOr<std::optional<YoloSettings>> FindYoloSettings(const std::filesystem::path& folder);

}  // namespace bocage::cli
