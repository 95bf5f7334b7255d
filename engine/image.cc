#include "engine/image.h"

#include <algorithm>

#include "core/base/digest.h"
#include "engine/limits.h"

namespace bocage::engine {

Image Image::Of(std::string_view id, const ImageRecord& record) {
  Image image{.id = std::string(id),
              .label = record.label(),
              .metadata = {record.metadata().begin(), record.metadata().end()},
              .width = record.width(),
              .height = record.height(),
              .file_size = record.file_size(),
              .format = record.format(),
              .jpeg_quality = record.jpeg_quality(),
              .colour = record.colour(),
              .unindexed = record.unindexed()};
  record.file_digest().copy(image.file_digest.data(), image.file_digest.size());
  if (record.has_annotation())
    image.annotation = std::make_shared<storage::v1::Annotation>(record.annotation());
  return image;
}

bool Filter::Matches(const Image& image) const {
  const auto has = [&](const auto& pair) { return std::ranges::count(image.metadata, pair) > 0; };
  return (ids.empty() || ids.contains(image.id)) &&
         (labels.empty() || labels.contains(image.label)) && std::ranges::all_of(metadata, has);
}

Status CheckLabel(std::string_view label) {
  if (label.size() <= kMaxLabelBytes) return OkStatus();
  return Error(Code::kInvalidArgument, "label must have at most {} bytes", kMaxLabelBytes);
}

Status CheckMetadata(std::string_view field, const Metadata& metadata) {
  size_t bytes = 0;
  for (const auto& [key, value] : metadata) {
    if (key.empty()) return Error(Code::kInvalidArgument, "{} has an empty key", field);
    bytes += key.size() + value.size();
  }
  if (metadata.size() <= kMaxMetadataKeys && bytes <= kMaxMetadataBytes) return OkStatus();
  return Error(Code::kInvalidArgument, "{} must have at most {} keys and {} bytes", field,
               kMaxMetadataKeys, kMaxMetadataBytes);
}

std::string DigestOf(const Picture& picture) {
  return Digest(Encode(picture).append(picture.opacity.begin(), picture.opacity.end()));
}

ImageRecord RecordOf(std::string_view file, const imaging::DecodedImage& image) {
  ImageRecord record;
  record.set_file_digest(Digest(file));
  record.set_picture_digest(DigestOf(image.picture));
  record.set_width(image.width);
  record.set_height(image.height);
  record.set_colour(image.picture.channels == 3);
  record.set_decoder_version(imaging::kDecoderVersion);
  record.set_lossless(image.lossless);
  record.set_frame_count(image.frames);
  record.set_blank(IsBlank(image.picture));
  record.set_picture_side(std::max(image.picture.width, image.picture.height));
  record.set_file_size(std::ssize(file));
  record.set_format(std::string(image.format));
  record.set_jpeg_quality(image.jpeg_quality);
  return record;
}

bool AreIdentical(const ImageRecord& a, const ImageRecord& b) {
  return a.file_digest() == b.file_digest() ||
         (a.picture_digest() == b.picture_digest() && a.lossless() && b.lossless());
}

}  // namespace bocage::engine
