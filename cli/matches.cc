#include "cli/matches.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

#include "cli/input/image_file.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

std::map<std::string, std::string> SortedMetadata(const v1::Image& image) {
  return {image.metadata().begin(), image.metadata().end()};
}

// "KINSHIP_COPY" becomes "copy". Null if it is unspecified, or known only to a newer server.
Json EnumAsJson(const std::string& name) {
  if (name.empty() || name.ends_with("_UNSPECIFIED")) return {};
  return absl::AsciiStrToLower(name.substr(name.find('_') + 1));
}

Json PointAsJson(const v1::Point& point) {
  const auto in_tenths = [](double pixels) { return std::round(10 * pixels) / 10; };
  return Json::array({in_tenths(point.x()), in_tenths(point.y())});
}

Json OutlineAsJson(const google::protobuf::RepeatedPtrField<v1::Point>& outline) {
  Json corners = Json::array();
  for (const v1::Point& corner : outline) corners.push_back(PointAsJson(corner));
  return corners;
}

Json FactsAsJson(const v1::Image& image) {
  return {{"width", image.width()},
          {"height", image.height()},
          {"file_size", image.file_size() > 0 ? Json(image.file_size()) : Json()},
          {"format", image.format().empty() ? Json() : Json(image.format())},
          {"jpeg_quality", image.jpeg_quality() > 0 ? Json(image.jpeg_quality()) : Json()},
          {"colour", image.colour()}};
}

std::string FormatPlace(const v1::Region& region) {
  return fmt::format("at {},{},{},{}", region.x(), region.y(), region.width(), region.height());
}

double ShareShown(const v1::Match& match) {
  return 1.0 * match.region().width() * match.region().height() / match.image().width() /
         match.image().height();
}

std::string FormatChange(v1::Change change) {
  static const std::map<v1::Change, std::string> kPhrases = {
      {v1::CHANGE_RETONED, "other brightness"},
      {v1::CHANGE_RECOLOURED, "other colours"},
      {v1::CHANGE_EXTENDED, "shows more"},
      {v1::CHANGE_PART, "only a part"}};
  if (kPhrases.contains(change)) return kPhrases.at(change);
  const Json word = EnumAsJson(v1::Change_Name(change));
  return word.is_null() ? "changed" : word.get<std::string>();
}

std::string WithDetails(std::string_view kind, const std::vector<std::string>& details) {
  return fmt::format("{}{}{}", kind, details.empty() ? "" : ": ", fmt::join(details, ", "));
}

}  // namespace

StatusOr<v1::Image> FindStored(const Client& client, const std::string& id_or_path) {
  StatusOr<v1::GetImageResponse> found = client.GetImage(AsText(id_or_path));
  if (absl::IsNotFound(found.status()) && !id_or_path.empty()) {
    if (auto by_path = client.GetImage(DefaultId(id_or_path)); by_path.ok())
      found = std::move(by_path);
  }
  RETURN_IF_ERROR(found.status());
  return found->image();
}

Json AsJson(const v1::Region& region) {
  return {
      {"x", region.x()}, {"y", region.y()}, {"width", region.width()}, {"height", region.height()}};
}

Json AsJson(const v1::Image& image) {
  Json object = {{"id", image.id()}, {"label", image.label()}, {"metadata", SortedMetadata(image)}};
  object.update(FactsAsJson(image));
  if (!image.has_annotation()) return object;
  object["boxes"] = Json::array();
  for (const v1::LabelledBox& box : image.annotation().boxes()) {
    object["boxes"].push_back({{"label", box.label()},
                               {"x", Rounded(box.x())},
                               {"y", Rounded(box.y())},
                               {"width", Rounded(box.width())},
                               {"height", Rounded(box.height())}});
  }
  return object;
}

Json AsJson(const v1::Match& match) {
  Json object = AsJson(match.image());
  object["score"] = Rounded(match.score());
  object["kind"] = EnumAsJson(v1::Kinship_Name(match.kinship()));
  if (const v1::Transform& transform = match.transform(); match.has_transform()) {
    object["transform"] = {
        {"stretch", Rounded(transform.stretch())},   {"mirrored", transform.mirrored()},
        {"rotation", Rounded(transform.rotation())}, {"scale", Rounded(transform.scale())},
        {"shift_x", Rounded(transform.shift_x())},   {"shift_y", Rounded(transform.shift_y())}};
  }
  if (!match.has_region()) return object;
  object["region"] = AsJson(match.region());
  object["query_region"] = AsJson(match.query_region());
  object["outline"] = OutlineAsJson(match.outline());
  object["query_outline"] = OutlineAsJson(match.query_outline());
  for (const v1::PointPair& pair : match.points()) {
    object["points"].push_back(
        {{"stored", PointAsJson(pair.stored())}, {"query", PointAsJson(pair.query())}});
  }
  return object;
}

Json AsJson(const v1::DuplicateGroup::Member& member) {
  Json object = {{"relation", EnumAsJson(v1::Relation_Name(member.relation()))},
                 {"changes", Json::array()}};
  for (const int change : member.changes())
    object["changes"].push_back(EnumAsJson(v1::Change_Name(change)));
  object.update(FactsAsJson(member.image()));
  return object;
}

std::string FormatMetadata(const v1::Image& image) {
  std::string words;
  for (const auto& [key, value] : SortedMetadata(image))
    words += fmt::format("{}{}={}", words.empty() ? "" : ", ", key, value);
  return words;
}

std::string FormatSize(const v1::Image& image) {
  return fmt::format("{}×{}", image.width(), image.height());
}

std::string FormatFileSize(const v1::Image& image) {
  return image.file_size() > 0 ? ByteSize(image.file_size()) : "";
}

std::string FormatEncoding(const v1::Image& image) {
  std::string words = image.format();
  if (image.jpeg_quality() > 0) words += fmt::format(" quality {}", image.jpeg_quality());
  return fmt::format("{}{}{}", words, words.empty() ? "" : ", ",
                     image.colour() ? "colour" : "grey");
}

std::string FormatMatchKind(const v1::Match& match) {
  if (match.kinship() == v1::KINSHIP_IDENTICAL) return "identical";
  std::vector<std::string> details;
  if (match.kinship() == v1::KINSHIP_SAME) {
    details.push_back(FormatPlace(match.query_region()) + " in the query");
    if (ShareShown(match) < 0.5) details.push_back(FormatPlace(match.region()) + " in the match");
    return WithDetails("same", details);
  }
  if (match.kinship() != v1::KINSHIP_COPY) return "";
  const v1::Transform& transform = match.transform();
  // An older server leaves it zero.
  if (transform.stretch() > 0 && std::abs(transform.stretch() - 1) >= 0.02)
    details.push_back(fmt::format("stretched {:.2f}×", transform.stretch()));
  if (transform.mirrored()) details.emplace_back("mirrored");
  if (std::abs(transform.rotation()) >= 1)
    details.push_back(fmt::format("turned {:.0f}°", transform.rotation()));
  if (std::abs(transform.scale() - 1) >= 0.02)
    details.push_back(fmt::format("scaled {:.2f}×", transform.scale()));
  if (ShareShown(match) < 0.95) details.push_back(FormatPlace(match.region()));
  return WithDetails("copy", details);
}

std::string FormatRelation(const v1::DuplicateGroup::Member& member) {
  if (member.relation() == v1::RELATION_IDENTICAL) return "identical";
  if (member.relation() == v1::RELATION_SHOT) return "another shot";
  std::vector<std::string> details;
  for (const int change : member.changes())
    details.push_back(FormatChange(static_cast<v1::Change>(change)));
  return WithDetails(member.relation() == v1::RELATION_EDITED ? "edited" : "copy", details);
}

}  // namespace bocage::cli
