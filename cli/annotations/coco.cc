// COCO: one JSON file with lists of images, annotations and categories.
#include <algorithm>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <tuple>
#include <utility>

#include "cli/annotations/readers.h"
#include "cli/files.h"
#include "cli/input/image_list.h"

namespace bocage::cli {
namespace {

using nlohmann::json;

// Ids are numbers or text, and some tools mix the two.
std::string MemberText(const json& object, const char* key) {
  const json value = object.value(key, json());
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  return value.is_number() ? value.dump() : "";
}

std::optional<double> JsonNumber(const json& value) {
  if (value.is_string()) return ParseCoordinate(value.get<std::string>());
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

// Appends a list's numbers, and returns whether it holds nothing else.
bool AppendNumbers(const json& list, std::vector<double>& numbers) {
  return list.is_array() && std::ranges::all_of(list, [&](const json& value) {
           const std::optional<double> number = JsonNumber(value);
           numbers.push_back(number.value_or(0));
           return number.has_value();
         });
}

// The corners of its `bbox`, or else the points of its polygons. None if those are broken.
std::vector<double> CocoPoints(const json& annotation) {
  std::vector<double> points;
  if (const json box = annotation.value("bbox", json()); !box.empty()) {
    if (!AppendNumbers(box, points) || points.size() != 4) return {};
    return {points[0], points[1], points[0] + points[2], points[1] + points[3]};
  }
  // A mask in run-length encoding is an object, whose lists of numbers are no points.
  const json polygons = annotation.value("segmentation", json());
  if (!polygons.is_array()) return {};
  for (const json& polygon : polygons) {
    if (!AppendNumbers(polygon, points) || points.size() % 2 != 0) return {};
  }
  return points;
}

class CocoReader {
 public:
  CocoReader(std::filesystem::path file, std::string text, WrittenScenes& written)
      : file_(std::move(file)), stream_(std::move(text)), written_(written) {}

  bool Read() && {
    try {
      // Each item is dropped once it is taken, as a file may have a million.
      std::ignore = json::parse(stream_, [this](int depth, json::parse_event_t event, json& value) {
        return Take(depth, event, value);
      });
    } catch (const json::exception&) {
      written_.Fault(file_, Here(), "broken JSON, or cut short");
      return true;
    }
    if (scenes_.empty()) return false;
    for (Object& object : objects_) Place(object);
    std::ranges::move(scenes_, std::back_inserter(written_.scenes));
    return true;
  }

 private:
  struct Object {
    std::string image;
    std::string category;
    WrittenBox box;
    bool has_place = false;
  };

  std::string Here() {
    const std::string_view text = stream_.view();
    const auto read =
        static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    line_ += std::ranges::count(text.substr(counted_, read - counted_), '\n');
    counted_ = read;
    return PlaceIn(file_, line_);
  }

  // Returns whether to keep the value.
  bool Take(int depth, json::parse_event_t event, const json& value) {
    constexpr int kMaxDepth = 16;  // Copying a value recurses.
    using Event = json::parse_event_t;
    if (depth == 1 && event == Event::key) list_ = value.get<std::string>();
    if (depth == 2 && event == Event::object_start) origin_ = Here();
    if (depth != 2 || event != Event::object_end) return depth < kMaxDepth;
    if (list_ == "categories") names_[MemberText(value, "id")] = MemberText(value, "name");
    if (list_ == "images") TakeImage(value);
    if (list_ == "annotations") TakeObject(value);
    return false;
  }

  void TakeImage(const json& image) {
    const std::string id = MemberText(image, "id");
    const std::string name = MemberText(image, "file_name");
    if (name.empty()) return;
    const std::string origin = fmt::format("{}, image {}", origin_, id);
    if (const auto [first, is_new] = index_of_id_.try_emplace(id, scenes_.size()); !is_new) {
      scenes_[first->second].lost_boxes = true;
      repeated_.insert(id);
      return written_.Fault(file_, origin, "another image has this id, so both are left out");
    }
    scenes_.push_back({.file = file_,
                       .origin = origin,
                       .image_names = {name},
                       .width = JsonNumber(image.value("width", json())).value_or(0),
                       .height = JsonNumber(image.value("height", json())).value_or(0)});
  }

  void TakeObject(const json& annotation) {
    const json crowd = annotation.value("iscrowd", json());
    // A file is often one line, so the id helps to find the place.
    Object object{
        MemberText(annotation, "image_id"),
        MemberText(annotation, "category_id"),
        {.origin = fmt::format("{}, annotation {}", origin_, MemberText(annotation, "id")),
         .is_crowd = crowd == true || JsonNumber(crowd) == 1}};
    const std::vector<double> points = CocoPoints(annotation);
    object.has_place = !points.empty();
    if (object.has_place) Enclose(points, object.box);
    objects_.push_back(std::move(object));
  }

  void Place(Object& object) {
    const auto fail = [&](std::string_view fault) {
      written_.Fault(file_, object.box.origin, fault);
    };
    const auto index = index_of_id_.find(object.image);
    if (index == index_of_id_.end())
      return fail(fmt::format("no image has the id '{}' and a file_name", object.image));
    WrittenScene& scene = scenes_[index->second];
    if (repeated_.contains(object.image)) return;
    object.box.label = names_[object.category];
    if (object.has_place && !object.box.label.empty())
      return scene.boxes.push_back(std::move(object.box));
    scene.lost_boxes = true;
    fail(object.has_place ? fmt::format("no category has the id '{}'", object.category)
                          : "it has neither a bbox of four numbers nor a polygon");
  }

  std::filesystem::path file_;
  std::istringstream stream_;
  WrittenScenes& written_;
  size_t counted_ = 0;  // The bytes whose lines are in `line_`.
  int64_t line_ = 1;
  std::string list_;    // The one that is being read.
  std::string origin_;  // Where its present item starts.
  std::map<std::string, std::string> names_;
  std::map<std::string, size_t> index_of_id_;
  std::set<std::string> repeated_;  // Ids of several images.
  std::vector<WrittenScene> scenes_;
  std::vector<Object> objects_;
};

}  // namespace

bool ReadCoco(const std::filesystem::path& file, WrittenScenes& written) {
  std::string text = ReadFile(file).value_or("");
  text = AsUtf8(text).value_or(text);
  const auto has = [&](std::string_view key) { return text.find(key) != std::string::npos; };
  // A list of images alone says nothing of their objects.
  if (!has("\"annotations\"") || !(has("\"file_name\"") || has("\"image_id\""))) return false;
  // COCO keeps its captions and panoptic masks beside its boxes.
  if (has("\"segments_info\"") || (has("\"caption\"") && !has("\"bbox\""))) return false;
  return CocoReader(file, std::move(text), written).Read();
}

}  // namespace bocage::cli
