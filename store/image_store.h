#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "store/database.h"

namespace bocage::store {

using storage::v1::ImageRecord;

// What is kept of an image beside its record.
struct ImageContent {
  std::string picture;
  std::string signature;
};

// A collection's images. Equal pictures are stored once, under their digest, where a training run
// can still find them after their image has been replaced.
class ImageStore {
 public:
  ImageStore(const Database& database, std::string_view collection)
      : database_(database), collection_(collection) {}

  StatusOr<std::optional<ImageRecord>> Find(std::string_view id) const;
  StatusOr<std::string> GetSignature(std::string_view id) const;
  StatusOr<std::string> GetPicture(std::string_view digest) const;

  // In order of id.
  Status ForEach(const std::function<Status(std::string_view id, ImageRecord)>& visit) const;

  // `previous` is the record that this one replaces, if any.
  void Put(std::string_view id, const std::optional<ImageRecord>& previous,
           const ImageRecord& record, ImageContent content, Batch& batch) const;
  // For a record whose picture stays the same.
  void Update(std::string_view id, const ImageRecord& record, Batch& batch) const;

 private:
  const Database& database_;
  std::string collection_;
};

// Deletes the pictures that no image uses any more, unless a run of the collection is unfinished.
// Call it under the database's Exclusive().
Status DeleteUnusedPictures(Database& database, std::string_view collection);

}  // namespace bocage::store
