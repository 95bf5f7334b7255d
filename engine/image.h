// A stored image, as callers see it.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "imaging/decode.h"
#include "imaging/encode.h"
#include "store/image_store.h"

namespace bocage::engine {

using store::ImageRecord;
using Metadata = std::vector<std::pair<std::string, std::string>>;

// Small enough for memory to hold one for each image.
struct Image {
  static Image Of(std::string_view id, const ImageRecord& record);

  std::string id;
  std::string label;
  Metadata metadata;
  int width = 0;  // Of the upright original.
  int height = 0;
  std::array<char, 32> file_digest{};
  int64_t file_size = 0;  // This and the next two are unset in the records of format 1.
  std::string format;
  int jpeg_quality = 0;
  bool colour = false;
  bool unindexed = false;                                     // It waits for the Indexer.
  std::shared_ptr<const storage::v1::Annotation> annotation;  // Null if it is not annotated.
};

struct Filter {
  bool MatchesAll() const { return labels.empty() && metadata.empty() && ids.empty(); }
  bool Matches(const Image& image) const;

  absl::flat_hash_set<std::string> labels;  // Any of these, if there are any.
  Metadata metadata;                        // All of these.
  absl::flat_hash_set<std::string> ids;     // Any of these, if there are any.
};

// These fail with INVALID_ARGUMENT, naming the field.
Status CheckLabel(std::string_view label);
Status CheckMetadata(std::string_view field, const Metadata& metadata);

// What a picture is stored under.
std::string DigestOf(const Picture& picture);

// All of an image's record that follows from its file.
ImageRecord RecordOf(std::string_view file, const imaging::DecodedImage& image);

// Whether the whole content of two files is the same for certain.
bool AreIdentical(const ImageRecord& a, const ImageRecord& b);

inline StatusOr<Picture> PictureOf(const store::ImageStore& images, const ImageRecord& record) {
  ASSIGN_OR_RETURN(const std::string packed, images.GetPicture(record.picture_digest()));
  return imaging::UnpackPicture(packed);
}

// The largest picture that is kept of it.
inline StatusOr<Picture> SceneOf(const store::ImageStore& images, const ImageRecord& record) {
  ASSIGN_OR_RETURN(const std::string packed, images.GetPicture(store::SceneDigest(record)));
  return imaging::UnpackPicture(packed);
}

}  // namespace bocage::engine
