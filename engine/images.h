// Adds, changes and lists a collection's images. Each change is one synced write.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/annotation.h"
#include "engine/collection.h"
#include "engine/image.h"

namespace bocage::engine {

// As in the API's images.proto.
struct NewImage {
  std::string id;
  std::string_view content;
  std::string label;
  Metadata metadata;
  std::string stamp;
  bool keep_label = false;
  bool clear_label = false;
  std::optional<Annotation> annotation;
};

struct AddResult {
  enum class Outcome : uint8_t { kAdded, kReplaced, kUnchanged, kContentNeeded };

  Outcome outcome;
  bool blank = false;
  bool unindexed = false;
  std::optional<Image> previous;  // If it was replaced.
};

struct AddOptions {
  bool require_collection = false;
  // Stores new images with no features, for the Indexer. One that replaces an indexed image still
  // gets them, so that searches never lose it.
  bool index_later = false;
};

// An image that cannot be read fails alone. A later image sees what earlier ones did.
StatusOr<std::vector<StatusOr<AddResult>>> AddImages(Collection& collection,
                                                     std::span<const NewImage> images,
                                                     const AddOptions& options,
                                                     const Cancelled& cancelled);

struct ImageUpdate {
  std::optional<std::string> label;
  Metadata metadata;  // An empty value removes its key.
  std::optional<Annotation> annotation;
  bool clear_annotation = false;
};

struct ChangedImages {
  std::vector<Image> before;
  std::vector<Image> after;  // Empty for a deletion.
  std::vector<std::string> missing_ids;
};

// Updates the images or, with no update, deletes them: all or none. One that is not stored fails
// the call, unless `allow_missing`.
StatusOr<ChangedImages> ChangeImages(Collection& collection, std::span<const std::string> ids,
                                     const std::optional<ImageUpdate>& update, bool allow_missing,
                                     const Cancelled& cancelled);

struct ImageSelection {
  Filter filter;
  std::string first_id;
  std::string id_prefix;
  std::string id_contains;  // The case of ASCII letters does not count.
  absl::flat_hash_set<std::string> file_digests;
};

// At most `limit` images, in order of id.
StatusOr<std::vector<Image>> ListImages(const store::ImageStore& images,
                                        const ImageSelection& selection, size_t limit,
                                        const Cancelled& cancelled);

// An image and, unless `thumbnail_side` is zero, a JPEG of it with at most that longer side.
StatusOr<std::pair<Image, std::string>> GetImage(const Collection& collection,
                                                 const std::string& id, int thumbnail_side);

}  // namespace bocage::engine
