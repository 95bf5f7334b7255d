#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "store/database.h"

namespace bocage::store {

using storage::v1::ImageRecord;

// The metadata that marks an image with no label as a background for detection.
inline constexpr const char* kUseKey = "use";
inline constexpr const char* kBackgroundUse = "background";
bool IsBackground(const ImageRecord& record);

// The longer side of the picture that was kept.
int PictureSide(const ImageRecord& record);

// The picture to learn an annotated image's objects from: the larger one, if it has two.
const std::string& SceneDigest(const ImageRecord& record);
int SceneSide(const ImageRecord& record);

// What is computed from a picture, and kept for search.
struct StoredFeature {
  uint32_t version;
  std::string bytes;
};

// What is kept of an image beside its record.
struct ImageContent {
  std::string picture;
  std::map<std::string, StoredFeature> features;  // By name.
  std::string scene;                              // The larger picture, if the record names one.
};

// A collection's images. Equal pictures are stored once, under their digest, where a training run
// can still find them after their image has been replaced.
class ImageStore {
 public:
  using IdVisitor = std::function<Status(std::string_view id)>;
  using RecordVisitor = std::function<Status(std::string_view id, const ImageRecord&)>;
  using FeatureVisitor = std::function<Status(std::string_view id, const StoredFeature&)>;

  // `database` must outlive it.
  ImageStore(const View& database, std::string_view collection)
      : database_(database), collection_(collection) {}

  StatusOr<std::optional<ImageRecord>> Find(std::string_view id) const;
  // Fails with NOT_FOUND.
  StatusOr<ImageRecord> Get(std::string_view id) const;
  // These two fail with DATA_LOSS.
  StatusOr<StoredFeature> GetFeature(std::string_view feature, std::string_view id) const;
  StatusOr<std::string> GetPicture(std::string_view digest) const;

  // These go in order of id, and may be ended with EndScan().
  Status ForEach(const RecordVisitor& visit, std::string_view from = {}) const;
  Status ForEachFeature(std::string_view feature, const FeatureVisitor& visit,
                        std::string_view from) const;
  Status ForEachWithPicture(std::string_view digest, const IdVisitor& visit) const;

  // These leave the counts to UpdateCounts.
  void Put(std::string_view id, const ImageRecord& record, const ImageContent& content,
           Batch& batch) const;
  // For a record whose picture stays the same.
  void Update(std::string_view id, const ImageRecord& record, Batch& batch) const;
  void PutFeature(std::string_view feature, std::string_view id, const StoredFeature& stored,
                  Batch& batch) const;
  // Of every image. Memory then drops all that it has of the collection.
  void DeleteFeatures(std::string_view feature, Batch& batch) const;
  // Also to be called before a Put that replaces. `features` names all that it may have.
  void Delete(std::string_view id, const ImageRecord& record, std::span<const std::string> features,
              Batch& batch) const;

 private:
  std::string FeatureKey(std::string_view feature, std::string_view id) const;

  const View& database_;
  std::string collection_;
};

// The id in the rest of a key of this table, if it is one of images or of features.
std::optional<std::string_view> ImageIdInKey(char table, std::string_view rest);

// What a batch does to the images of the one collection that it is about.
struct ImageChanges {
  struct Change {
    bool writes_features = false;
    bool writes_record = false;
    std::optional<ImageRecord> record;  // None if the image is deleted.
  };

  static StatusOr<ImageChanges> Of(const Batch& batch);

  std::string collection;  // Empty if the batch changes no image.
  bool deletes_all = false;
  std::map<std::string, Change> by_id;
};

// Deletes the pictures that no image uses any more, unless an unfinished run learns from them.
// No other write to the collection may run meanwhile.
Status DeleteUnusedPictures(Database& database, std::string_view collection);

}  // namespace bocage::store
