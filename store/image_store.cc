#include "store/image_store.h"

#include <utility>

#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {

StatusOr<std::optional<ImageRecord>> ImageStore::Find(std::string_view id) const {
  return FindRecord<ImageRecord>(database_, Key(Table::kImages, collection_, id));
}

StatusOr<std::string> ImageStore::GetSignature(std::string_view id) const {
  return GetExisting(database_, Key(Table::kSignatures, collection_, id), "a signature");
}

StatusOr<std::string> ImageStore::GetPicture(std::string_view digest) const {
  return GetExisting(database_, Key(Table::kPictures, collection_, digest), "a picture");
}

Status ImageStore::ForEach(
    const std::function<Status(std::string_view, ImageRecord)>& visit) const {
  return database_.Scan(Key(Table::kImages, collection_),
                        [&](std::string_view id, std::string_view bytes) -> Status {
                          ASSIGN_OR_RETURN(ImageRecord record, ParseRecord<ImageRecord>(bytes));
                          return visit(id, std::move(record));
                        });
}

void ImageStore::Put(std::string_view id, const std::optional<ImageRecord>& previous,
                     const ImageRecord& record, ImageContent content, Batch& batch) const {
  if (previous) {
    batch.Delete(Key(Table::kPictureUses, collection_, previous->picture_digest()).append(id));
    batch.Put(Key(Table::kPicturesLeft, collection_, previous->picture_digest()), "");
  }
  batch.Put(Key(Table::kPictureUses, collection_, record.picture_digest()).append(id), "");
  batch.Put(Key(Table::kPictures, collection_, record.picture_digest()),
            std::move(content.picture));
  batch.Put(Key(Table::kSignatures, collection_, id), std::move(content.signature));
  Update(id, record, batch);
}

void ImageStore::Update(std::string_view id, const ImageRecord& record, Batch& batch) const {
  batch.Put(Key(Table::kImages, collection_, id), record.SerializeAsString());
}

Status DeleteUnusedPictures(Database& database, std::string_view collection) {
  ASSIGN_OR_RETURN(const bool training, database.HasAny(Key(Table::kRunInputs, collection)));
  if (training) return OkStatus();
  Batch batch;
  RETURN_IF_ERROR(database.Scan(
      Key(Table::kPicturesLeft, collection), [&](std::string_view digest, auto) -> Status {
        ASSIGN_OR_RETURN(const bool used,
                         database.HasAny(Key(Table::kPictureUses, collection, digest)));
        if (!used) batch.Delete(Key(Table::kPictures, collection, digest));
        batch.Delete(Key(Table::kPicturesLeft, collection, digest));
        return OkStatus();
      }));
  return database.Write(batch);
}

}  // namespace bocage::store
