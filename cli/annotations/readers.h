// Reads the formats in which people keep boxes. These look at no image.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/annotations/yolo_settings.h"

namespace bocage::cli {

struct WrittenBox {
  std::string origin;  // Such as "a.xml, line 7".
  std::string label;
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
  bool is_crowd = false;
};

// What a file says of one image.
struct WrittenScene {
  std::filesystem::path file;
  std::string origin;
  std::vector<std::string> image_names;  // The most trusted first. Any may be stale.
  bool has_own_file = false;             // The file is of this image alone.
  bool is_in_fractions = false;          // Of the image's sides; else in pixels.
  double width = 0;                      // Zero if it is not said.
  double height = 0;
  std::string group;
  std::vector<WrittenBox> boxes;
  bool lost_boxes = false;  // Some could not be read.
};

struct AnnotationFault {
  std::filesystem::path file;
  std::string message;  // Starts with the file and line.
};

struct WrittenScenes {
  void Fault(const std::filesystem::path& file, std::string_view origin, std::string_view fault);

  std::vector<WrittenScene> scenes;
  std::vector<AnnotationFault> faults;
};

// Each of these passes over a file that is of another kind, and returns false.
bool ReadVoc(const std::filesystem::path& file, WrittenScenes& written);
bool ReadCoco(const std::filesystem::path& file, WrittenScenes& written);
bool ReadBoxList(const std::filesystem::path& file, WrittenScenes& written);

// Reads those of the text files that are YOLO's labels, and returns how many they are. Nothing
// tells an empty or broken one from any other text, but that it is named like an image. Without
// `settings`, each takes the nearest.
int ReadYolo(const std::filesystem::path& root, std::span<const std::filesystem::path> files,
             const std::function<bool(const std::filesystem::path&)>& is_named_like_image,
             WrittenScenes& written, const std::optional<YoloSettings>& settings = std::nullopt);

std::string PlaceIn(const std::filesystem::path& file, int64_t line);

// Nothing unless the text is a finite number.
std::optional<double> ParseCoordinate(std::string_view text);

// Gives `box` the bounds of a polygon, whose points are x, y, x, y and so on. There is at least
// one.
void Enclose(std::span<const double> points, WrittenBox& box);

// The lines of a text file, trimmed. None if it cannot be read.
std::vector<std::string> LinesOf(const std::filesystem::path& file);

}  // namespace bocage::cli
