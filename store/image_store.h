#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "store/database.h"

namespace bocage::store {

using storage::v1::ImageRecord;

// What is computed from a picture once, and kept for search.
enum class Feature : uint8_t {
  kSignature,
  kDescriptor,
  kLandmarks,
  kEmbedding,  // Depends on a model, so it is added on demand.
};

// What is kept of an image beside its record.
struct ImageContent {
  std::string picture;
  std::map<Feature, std::string> features;
};

// A collection's images. Equal pictures are stored once, under their digest, where a training run
// can still find them after their image has been replaced.
class ImageStore {
 public:
  using IdVisitor = std::function<Status(std::string_view id)>;
  using RecordVisitor = std::function<Status(std::string_view id, ImageRecord)>;

  ImageStore(const View& database, std::string_view collection)
      : database_(database), collection_(collection) {}

  StatusOr<std::optional<ImageRecord>> Find(std::string_view id) const;
  // Fails with NOT_FOUND.
  StatusOr<ImageRecord> Get(std::string_view id) const;
  StatusOr<std::string> GetFeature(Feature feature, std::string_view id) const;
  StatusOr<std::string> GetPicture(std::string_view digest) const;

  // These go in order of id, and may be ended with EndScan().
  Status ForEach(const RecordVisitor& visit, std::string_view from = {}) const;
  Status ForEachFeature(Feature feature, const View::Visitor& visit) const;
  Status ForEachWithPicture(std::string_view digest, const IdVisitor& visit) const;

  void Put(std::string_view id, const ImageRecord& record, ImageContent content,
           Batch& batch) const;
  // For a record whose picture stays the same.
  void Update(std::string_view id, const ImageRecord& record, Batch& batch) const;
  void PutFeature(Feature feature, std::string_view id, std::string bytes, Batch& batch) const;
  // Also to be called before a Put that replaces.
  void Delete(std::string_view id, const ImageRecord& record, Batch& batch) const;

 private:
  std::string FeatureKey(Feature feature, std::string_view id) const;

  const View& database_;
  std::string collection_;
};

// What a batch does to the images of the one collection that it is about.
struct ImageChanges {
  struct Change {
    std::optional<ImageRecord> record;  // None if the image is deleted.
    bool new_picture = false;
  };

  static StatusOr<ImageChanges> Of(const Batch& batch);

  std::string collection;  // Empty if the batch changes no image.
  bool deletes_all = false;
  std::map<std::string, Change> by_id;
};

// Deletes the pictures that no image uses any more, unless an unfinished run learns from them.
// Call it under the collection's Exclusive().
Status DeleteUnusedPictures(Database& database, std::string_view collection);

}  // namespace bocage::store
