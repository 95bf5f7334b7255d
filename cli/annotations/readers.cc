#include "cli/annotations/readers.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>

#include "cli/files.h"
#include "cli/input/image_list.h"
#include "cli/text.h"

namespace bocage::cli {

void WrittenScenes::Fault(const std::filesystem::path& file, std::string_view origin,
                          std::string_view fault) {
  faults.push_back({file, fmt::format("{}: {}", origin, fault)});
}

std::string PlaceIn(const std::filesystem::path& file, int64_t line) {
  return fmt::format("{}, line {}", AsText(file), line);
}

std::optional<double> ParseCoordinate(std::string_view text) {
  double number = 0;
  if (!absl::SimpleAtod({text.data(), text.size()}, &number) || !std::isfinite(number))
    return std::nullopt;
  return number;
}

void Enclose(std::span<const double> points, WrittenBox& box) {
  box.left = box.right = points[0];
  box.top = box.bottom = points[1];
  for (size_t i = 2; i + 1 < points.size(); i += 2) {
    box.left = std::min(box.left, points[i]);
    box.right = std::max(box.right, points[i]);
    box.top = std::min(box.top, points[i + 1]);
    box.bottom = std::max(box.bottom, points[i + 1]);
  }
}

std::vector<std::string> LinesOf(const std::filesystem::path& file) {
  const StatusOr<std::string> bytes = ReadFile(file);
  if (!bytes.ok()) return {};
  std::vector<std::string> lines =
      absl::StrSplit(absl::StrReplaceAll(AsUtf8(*bytes).value_or(*bytes), {{"\r\n", "\n"}}),
                     absl::ByAnyChar("\r\n"));
  for (std::string& line : lines) absl::StripAsciiWhitespace(&line);
  return lines;
}

}  // namespace bocage::cli
