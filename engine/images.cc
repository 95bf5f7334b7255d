#include "engine/images.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/digest.h"
#include "engine/indexing/reindex.h"
#include "engine/indexing/stored_features.h"
#include "engine/limits.h"
#include "imaging/encode.h"

namespace bocage::engine {
namespace {

using Outcome = AddResult::Outcome;

// The slow work on a new image, which is done before the collection is locked.
struct PreparedImage {
  bool needs_content = false;
  std::string file_digest;
  // These are absent if the id has this file already, and nothing of it is outdated or damaged.
  std::optional<ImageRecord> record;
  store::ImageContent content;
  bool is_repair = false;
};

Status CheckNewImage(const NewImage& image) {
  if (image.id.empty() || image.id.size() > kMaxIdBytes) {
    return Error(Code::kInvalidArgument, "id must have 1 to {} bytes", kMaxIdBytes);
  }
  if (image.stamp.size() > kMaxStampBytes) {
    return Error(Code::kInvalidArgument, "stamp must have at most {} bytes", kMaxStampBytes);
  }
  if (image.clear_label && !image.label.empty()) {
    return Error(Code::kInvalidArgument, "with clear_label, label must be empty");
  }
  RETURN_IF_ERROR(CheckLabel(image.label));
  return CheckMetadata("metadata", image.metadata);
}

// The one that the image is to have; null if none.
const Annotation* AnnotationOf(const NewImage& image, const std::optional<ImageRecord>& stored) {
  if (image.annotation) return &*image.annotation;
  return stored && stored->has_annotation() ? &stored->annotation() : nullptr;
}

// `repeated` says that another image of the batch has its id, and may replace the stored file
// first.
StatusOr<PreparedImage> PrepareImage(const store::ImageStore& images,
                                     std::span<const Extractor> extractors, const NewImage& image,
                                     bool repeated, bool index_later) {
  RETURN_IF_ERROR(CheckNewImage(image));
  ASSIGN_OR_RETURN(const std::optional<ImageRecord> stored, images.Find(image.id));
  const bool is_offer = image.content.empty() && !image.stamp.empty();
  const bool is_same_file = stored && (is_offer ? stored->stamp() == image.stamp
                                                : stored->file_digest() == Digest(image.content));
  const bool is_indexed = stored && !stored->unindexed();
  const bool lacks_features =
      is_same_file && is_indexed && LacksFeatures(images, extractors, image.id);
  const Annotation* annotation = AnnotationOf(image, stored);
  const bool lacks_detail = is_same_file && annotation != nullptr &&
                            SceneSideFor(*annotation, *stored) > store::SceneSide(*stored);
  if (is_same_file && !lacks_features && !lacks_detail &&
      stored->decoder_version() >= imaging::kDecoderVersion && (is_offer || !repeated)) {
    return PreparedImage{.file_digest = stored->file_digest()};
  }
  if (is_offer) return PreparedImage{.needs_content = true};

  ASSIGN_OR_RETURN(const imaging::DecodedImage decoded, imaging::DecodeImage(image.content));
  ImageRecord record = RecordOf(image.content, decoded);
  std::string scene;
  if (annotation != nullptr) {
    ASSIGN_OR_RETURN(scene, PackScene(image.content, *annotation, record));
  }
  PreparedImage prepared{
      .file_digest = record.file_digest(),
      .record = std::move(record),
      .content = {.picture = imaging::PackPicture(decoded.picture), .scene = std::move(scene)},
      .is_repair = lacks_features || (is_same_file && !(PictureOf(images, *stored).ok() &&
                                                        SceneOf(images, *stored).ok()))};
  if (index_later && !is_indexed) {
    prepared.record->set_unindexed(true);
    return prepared;
  }
  // Features are of the picture as it is stored, so that they are the same whoever computes them.
  ASSIGN_OR_RETURN(const Picture picture, imaging::UnpackPicture(prepared.content.picture));
  for (const Extractor& extractor : extractors)
    prepared.content.features[extractor.name] = {extractor.version, extractor.extract(picture)};
  return prepared;
}

// An empty value removes its key. Returns whether anything changed.
StatusOr<bool> MergeMetadata(const Metadata& changes, ImageRecord& record) {
  auto& metadata = *record.mutable_metadata();
  bool changed = false;
  for (const auto& [key, value] : changes) {
    changed |= std::exchange(metadata[key], value) != value;
    if (value.empty()) metadata.erase(key);
  }
  RETURN_IF_ERROR(CheckMetadata("metadata", {metadata.begin(), metadata.end()}));
  return changed;
}

// Returns whether the boxes changed.
StatusOr<bool> MergeAnnotation(const NewImage& image, const ImageRecord& before,
                               ImageRecord& record) {
  if (before.has_annotation()) *record.mutable_annotation() = before.annotation();
  record.set_added_annotation_digest(before.added_annotation_digest());
  if (image.annotation) {
    record.set_added_annotation_digest(Digest(image.annotation->SerializeAsString()));
    // The same file with the same boxes as before must not undo a correction.
    const bool is_repeat = before.has_annotation() &&
                           record.file_digest() == before.file_digest() &&
                           record.added_annotation_digest() == before.added_annotation_digest();
    return is_repeat ? false : Annotate(*image.annotation, record);
  }
  if (before.annotation().ByteSizeLong() == 0 ||
      (record.width() == before.width() && record.height() == before.height())) {
    return false;
  }
  return Error(Code::kInvalidArgument,
               "the stored image has boxes for {} by {} pixels, and this file has {} by {}; give "
               "its boxes too, or delete the stored image first",
               before.width(), before.height(), record.width(), record.height());
}

// Puts an image in the batch, and its record in `stored`. Changes neither if it fails.
StatusOr<AddResult> StageImage(const store::ImageStore& images, const NewImage& image,
                               const PreparedImage& prepared, std::optional<ImageRecord>& stored,
                               store::Batch& batch) {
  if (prepared.needs_content) return AddResult{Outcome::kContentNeeded};
  const ImageRecord before = stored.value_or(ImageRecord());
  const bool new_file = prepared.file_digest != before.file_digest();
  if (new_file && !prepared.record) {
    return Error(Code::kAborted, "another call changed this image meanwhile; add it again");
  }
  ImageRecord record = prepared.record.value_or(before);
  const bool new_content = new_file || prepared.is_repair ||
                           record.picture_digest() != before.picture_digest() ||
                           record.scene_digest() != before.scene_digest();
  if (!new_content) record.set_unindexed(before.unindexed());
  const bool keeps_label =
      (image.label.empty() && !image.clear_label) ||
      (image.keep_label && (!before.label().empty() || store::IsBackground(before)));
  record.set_label(keeps_label ? before.label() : image.label);
  record.set_stamp(image.stamp);
  *record.mutable_metadata() = before.metadata();
  ASSIGN_OR_RETURN(const bool new_metadata, MergeMetadata(image.metadata, record));
  ASSIGN_OR_RETURN(const bool new_boxes, MergeAnnotation(image, before, record));
  const bool changed = new_content || new_metadata || new_boxes || record.label() != before.label();

  AddResult result{!stored   ? Outcome::kAdded
                   : changed ? Outcome::kReplaced
                             : Outcome::kUnchanged,
                   record.blank(), record.unindexed()};
  if (result.outcome == Outcome::kReplaced) result.previous = Image::Of(image.id, before);
  if (new_content) {
    if (stored) images.Delete(image.id, before, StoredFeatureNames(), batch);
    images.Put(image.id, record, prepared.content, batch);
  } else if (changed || prepared.record || record.stamp() != before.stamp() ||
             record.added_annotation_digest() != before.added_annotation_digest()) {
    images.Update(image.id, record, batch);
  }
  stored = std::move(record);
  return result;
}

}  // namespace

StatusOr<std::vector<StatusOr<AddResult>>> AddImages(Collection& collection,
                                                     std::span<const NewImage> images,
                                                     const AddOptions& options,
                                                     const Cancelled& cancelled) {
  const store::ImageStore store = collection.images();
  ASSIGN_OR_RETURN(const std::vector<Extractor> extractors, collection.extractors());
  std::multiset<std::string_view> ids;
  for (const NewImage& image : images) ids.insert(image.id);
  std::vector<StatusOr<PreparedImage>> prepared(images.size());
  const auto prepare = [&](int i) {
    prepared[i] = PrepareImage(store, extractors, images[i], ids.count(images[i].id) > 1,
                               options.index_later);
  };
  RETURN_IF_ERROR(collection.ForEach(images.size(), prepare, cancelled));

  ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
  if (options.require_collection) RETURN_IF_ERROR(collection.CheckExists());
  store::Batch batch;
  std::map<std::string, std::optional<ImageRecord>> records;
  const auto stage = [&](size_t i) -> StatusOr<AddResult> {
    RETURN_IF_ERROR(prepared[i].status());
    const std::string& id = images[i].id;
    if (!records.contains(id)) {
      ASSIGN_OR_RETURN(records[id], store.Find(id));
    }
    return StageImage(store, images[i], *prepared[i], records[id], batch);
  };
  std::vector<StatusOr<AddResult>> results(images.size());
  for (size_t i = 0; i < images.size(); ++i) results[i] = stage(i);
  if (batch.changes().empty()) return results;
  ASSIGN_OR_RETURN(const auto counts,
                   store::GetCounts(collection.database(), collection.name(), /*by_label=*/false));
  if (counts.images == 0) RETURN_IF_ERROR(MarkFeaturesCurrent(collection, extractors, batch));
  RETURN_IF_ERROR(collection.Commit(lock, std::move(batch)));
  return results;
}

StatusOr<ChangedImages> ChangeImages(Collection& collection, std::span<const std::string> ids,
                                     const std::optional<ImageUpdate>& update, bool allow_missing,
                                     const Cancelled& cancelled) {
  const store::ImageStore images = collection.images();
  ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
  ChangedImages changed;
  store::Batch batch;
  for (const std::string& id : ids) {
    StatusOr<ImageRecord> found = images.Get(id);
    if (allow_missing && absl::IsNotFound(found.status())) {
      changed.missing_ids.push_back(id);
      continue;
    }
    ASSIGN_OR_RETURN(ImageRecord record, std::move(found));
    changed.before.push_back(Image::Of(id, record));
    if (!update) {
      images.Delete(id, record, StoredFeatureNames(), batch);
      continue;
    }
    if (update->label) record.set_label(*update->label);
    RETURN_IF_ERROR(MergeMetadata(update->metadata, record).status());
    if (update->clear_annotation) record.clear_annotation();
    if (update->annotation) RETURN_IF_ERROR(Annotate(*update->annotation, record).status());
    images.Update(id, record, batch);
    changed.after.push_back(Image::Of(id, record));
  }
  RETURN_IF_ERROR(collection.Commit(lock, std::move(batch)));
  return changed;
}

StatusOr<std::vector<Image>> ListImages(const store::ImageStore& images,
                                        const ImageSelection& selection, size_t limit,
                                        const Cancelled& cancelled) {
  constexpr int kRecordsBetweenChecks = 10'000;
  const std::string part_of_id = absl::AsciiStrToLower(selection.id_contains);
  std::vector<Image> listed;
  int seen = 0;
  const auto take = [&](std::string_view id, const ImageRecord& record) {
    if (listed.size() == limit || !id.starts_with(selection.id_prefix)) return store::EndScan();
    if (++seen % kRecordsBetweenChecks == 0 && cancelled()) return CancelledError();
    Image image = Image::Of(id, record);
    if (selection.filter.Matches(image) &&
        (selection.file_digests.empty() || selection.file_digests.contains(record.file_digest())) &&
        (part_of_id.empty() ||
         absl::AsciiStrToLower(image.id).find(part_of_id) != std::string::npos)) {
      listed.push_back(std::move(image));
    }
    return OkStatus();
  };
  RETURN_IF_ERROR(images.ForEach(take, std::max(selection.first_id, selection.id_prefix)));
  return listed;
}

StatusOr<std::pair<Image, std::string>> GetImage(const Collection& collection,
                                                 const std::string& id, int thumbnail_side) {
  const store::View snapshot = collection.database().Snapshot();
  const store::ImageStore images(snapshot, collection.name());
  ASSIGN_OR_RETURN(const ImageRecord record, images.Get(id));
  if (thumbnail_side == 0) return std::pair(Image::Of(id, record), std::string());
  ASSIGN_OR_RETURN(const Picture picture, thumbnail_side > imaging::kPictureSide
                                              ? SceneOf(images, record)
                                              : PictureOf(images, record));
  const int side = std::min(thumbnail_side, std::max(picture.width, picture.height));
  return std::pair(Image::Of(id, record), imaging::EncodeThumbnail(picture, side));
}

}  // namespace bocage::engine
