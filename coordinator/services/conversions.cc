#include "coordinator/services/conversions.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <map>

#include "coordinator/services/models.h"
#include "core/learning/model.h"

namespace bocage::coordinator {

StatusOr<std::string> ParseSha256(std::string_view field, const std::string& hex) {
  constexpr size_t kDigits = 64;
  if (hex.size() != kDigits || !std::ranges::all_of(hex, absl::ascii_isxdigit))
    return Error(Code::kInvalidArgument, "{} must be {} hexadecimal digits", field, kDigits);
  return boost::algorithm::unhex(hex);
}

StatusOr<engine::Filter> ParseFilter(std::string_view field, const v1::Filter& filter) {
  if (filter.labels_size() > kMaxClasses) {
    return Error(Code::kInvalidArgument, "{}.labels must have at most {} labels", field,
                 kMaxClasses);
  }
  engine::Filter parsed{{filter.labels().begin(), filter.labels().end()},
                        {filter.metadata().begin(), filter.metadata().end()},
                        {filter.ids().begin(), filter.ids().end()}};
  RETURN_IF_ERROR(engine::CheckMetadata(fmt::format("{}.metadata", field), parsed.metadata));
  return parsed;
}

StatusOr<engine::SignatureMeasure> ParseMeasure(std::string_view field,
                                                const v1::SignatureOptions& options) {
  using engine::CostsChoice;
  static const std::map<v1::Distance, SignatureDistance> kDistances = {
      {v1::DISTANCE_HISTOGRAM, SignatureDistance::kHistogram},
      {v1::DISTANCE_ORDERED, SignatureDistance::kOrdered},
      {v1::DISTANCE_LEVENSHTEIN, SignatureDistance::kLevenshtein}};
  static const std::map<v1::Costs, CostsChoice> kCosts = {
      {v1::COSTS_UNSPECIFIED, CostsChoice::kLearnedIfAny},
      {v1::COSTS_HAMMING, CostsChoice::kHamming},
      {v1::COSTS_STRUCTURAL, CostsChoice::kStructural},
      {v1::COSTS_LEARNED, CostsChoice::kLearned}};
  if (!kDistances.contains(options.distance())) {
    return Error(Code::kInvalidArgument, "{}.distance must name a distance", field);
  }
  if (!kCosts.contains(options.costs()))
    return Error(Code::kInvalidArgument, "{}.costs is not a kind of costs", field);
  const SignatureOptions parsed{
      .distance = kDistances.at(options.distance()),
      .points = options.points(),
      .levels = options.levels() == 0 ? kSignatureLevels : options.levels(),
      .colour = !options.ignore_colour()};
  if (const Status valid = parsed.Validate(); !valid.ok())
    return Error(valid.code(), "{}.{}", field, MessageOf(valid));
  return engine::SignatureMeasure{parsed, kCosts.at(options.costs())};
}

v1::Image ToProto(const engine::Image& image) {
  v1::Image message;
  message.set_id(image.id);
  message.set_label(image.label);
  for (const auto& [key, value] : image.metadata) (*message.mutable_metadata())[key] = value;
  message.set_width(image.width);
  message.set_height(image.height);
  message.set_file_sha256(
      absl::BytesToHexString({image.file_digest.data(), image.file_digest.size()}));
  message.set_file_size(image.file_size);
  message.set_format(image.format);
  message.set_jpeg_quality(image.jpeg_quality);
  message.set_colour(image.colour);
  if (image.annotation) *message.mutable_annotation() = Convert<v1::Annotation>(*image.annotation);
  return message;
}

v1::Region ToProto(const imaging::Region& region) {
  v1::Region message;
  message.set_x(region.x);
  message.set_y(region.y);
  message.set_width(region.width);
  message.set_height(region.height);
  return message;
}

}  // namespace bocage::coordinator
