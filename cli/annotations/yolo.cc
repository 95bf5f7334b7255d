// YOLO: a text file for each image, with a line for each object.
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "cli/annotations/layout.h"
#include "cli/annotations/readers.h"
#include "cli/annotations/yolo_settings.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// A class's number and at least four more; else none.
std::vector<double> YoloNumbers(const std::string& line) {
  std::vector<double> numbers;
  for (const absl::string_view word :
       absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    const std::optional<double> number = ParseCoordinate({word.data(), word.size()});
    if (!number) return {};
    numbers.push_back(*number);
  }
  if (numbers.size() < 5 || std::abs(numbers[0]) > 1e9 || numbers[0] != std::floor(numbers[0]))
    return {};
  return numbers;
}

bool IsYoloLine(const std::string& line) {
  const std::vector<double> numbers = YoloNumbers(line);
  return !numbers.empty() && numbers[0] >= 0 &&
         std::all_of(&numbers[1], &numbers[4] + 1, [](double x) { return x >= 0 && x <= 1; });
}

// Such as one in pixels, or with decimal commas.
bool ResemblesYoloLine(const std::string& line) {
  return line.find_first_not_of("0123456789.,- \t") == std::string::npos &&
         std::vector<std::string>(absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty()))
                 .size() == 5;
}

StatusOr<WrittenBox> YoloBox(const std::string& line, const std::optional<YoloSettings>& settings) {
  const std::vector<double> numbers = YoloNumbers(line);
  // A sixth number is a confidence.
  const bool is_polygon = numbers.size() > 6 && !(settings && settings->has_keypoints);
  if (numbers.empty() || (is_polygon && numbers.size() % 2 == 0)) {
    return Error(Code::kInvalidArgument,
                 "expected a class's number, and then x, y, width and height or a polygon");
  }
  const int number = static_cast<int>(numbers[0]);
  WrittenBox box{.label = std::to_string(number)};
  if (settings) {
    const auto name = settings->names.find(number);
    if (name == settings->names.end() || name->second.empty()) {
      return Error(Code::kInvalidArgument, "{} names no class {}", AsText(settings->file), number);
    }
    box.label = name->second;
  }
  const std::span place = std::span(numbers).subspan(1);
  const std::vector corners = {place[0] - place[2] / 2, place[1] - place[3] / 2,
                               place[0] + place[2] / 2, place[1] + place[3] / 2};
  Enclose(is_polygon ? place : corners, box);
  return box;
}

class YoloReader {
 public:
  YoloReader(std::filesystem::path root, const std::optional<YoloSettings>& given,
             WrittenScenes& written)
      : root_(std::move(root)), given_(given), written_(written) {}

  void Read(const std::filesystem::path& file, const std::vector<std::string>& lines) {
    const auto& settings = SettingsFor(file);
    if (!settings.ok()) return;
    WrittenScene scene{.file = file,
                       .origin = PlaceIn(file, 1),
                       .image_names = {SwapFolder(file, "labels", "images").value_or(file)},
                       .has_own_file = true,
                       .is_in_fractions = true};
    for (int number = 0; const std::string& line : lines) {
      const std::string origin = PlaceIn(file, ++number);
      if (line.empty() || line.starts_with('#')) continue;
      if (StatusOr<WrittenBox> box = YoloBox(line, *settings); box.ok()) {
        scene.boxes.emplace_back(*std::move(box)).origin = origin;
      } else {
        written_.Fault(file, origin, MessageOf(box.status()));
        scene.lost_boxes = true;
      }
    }
    written_.scenes.push_back(std::move(scene));
  }

  bool HasSettings(const std::filesystem::path& file) {
    const Settings& settings = SettingsFor(file);
    return !settings.ok() || settings->has_value();
  }

 private:
  using Settings = StatusOr<std::optional<YoloSettings>>;

  // Those that were given, or else the nearest above the file.
  const Settings& SettingsFor(const std::filesystem::path& file) {
    const auto [entry, is_new] = settings_.try_emplace(file.parent_path(), given_);
    Settings& settings = entry->second;
    if (!is_new || given_) return settings;
    for (const std::filesystem::path& folder : FoldersOfSet(file.parent_path(), root_)) {
      settings = FindYoloSettings(folder);
      if (!settings.ok() || settings->has_value()) break;
    }
    if (!settings.ok()) written_.faults.push_back({file, MessageOf(settings.status())});
    return settings;
  }

  std::filesystem::path root_;
  const std::optional<YoloSettings>& given_;
  WrittenScenes& written_;
  std::map<std::filesystem::path, Settings> settings_;  // By the labels' folder.
};

}  // namespace

int ReadYolo(const std::filesystem::path& root, std::span<const std::filesystem::path> files,
             const std::function<bool(const std::filesystem::path&)>& is_named_like_image,
             WrittenScenes& written, const std::optional<YoloSettings>& settings) {
  YoloReader reader(root, settings, written);
  const auto has_box = [&](const std::filesystem::path& file) {
    const std::vector<std::string> lines = LinesOf(file);
    // Labels that are all written wrongly must not pass for other text.
    return std::ranges::any_of(lines, IsYoloLine) ||
           (is_named_like_image(file) && std::ranges::any_of(lines, ResemblesYoloLine) &&
            (file.parent_path().filename() == "labels" || reader.HasSettings(file)));
  };
  if (std::ranges::none_of(files, has_box)) return 0;
  int count = 0;
  for (const std::filesystem::path& file : files) {
    const std::vector<std::string> lines = LinesOf(file);
    if (!is_named_like_image(file) && std::ranges::none_of(lines, IsYoloLine)) continue;
    ++count;
    if (lines.empty()) {
      written.Fault(file, AsText(file), "it cannot be read");
    } else {
      reader.Read(file, lines);
    }
  }
  return count;
}

}  // namespace bocage::cli
