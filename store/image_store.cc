#include "store/image_store.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/base/bytes.h"
#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {
namespace {

// Any other feature is in Table::kFeatures, under its name.
constexpr std::array<std::pair<std::string_view, Table>, 4> kFeatureTables = {
    {{"signature", Table::kSignatures},
     {"similar", Table::kDescriptors},
     {"keypoints", Table::kKeypoints},
     {"embedding", Table::kEmbeddings}}};

// A value is this, the version, and the bytes. One of database format 1 is the bytes of version 1
// alone, which never start so.
constexpr uint32_t kVersionFollows = UINT32_MAX;

StoredFeature ParseFeature(std::string_view value) {
  ByteReader reader(value);
  const auto first = reader.Get<uint32_t>();
  const auto version = reader.Get<uint32_t>();
  if (!reader.ok() || first != kVersionFollows) return {1, std::string(value)};
  return {version, std::string(value.substr(2 * sizeof version))};
}

}  // namespace

bool IsBackground(const ImageRecord& record) {
  const auto use = record.metadata().find(kUseKey);
  return record.label().empty() && use != record.metadata().end() && use->second == kBackgroundUse;
}

int PictureSide(const ImageRecord& record) {
  constexpr int kSideInFormatOne = 384;
  if (record.picture_side() > 0) return record.picture_side();
  return std::min(kSideInFormatOne, std::max(record.width(), record.height()));
}

const std::string& SceneDigest(const ImageRecord& record) {
  return record.scene_digest().empty() ? record.picture_digest() : record.scene_digest();
}

int SceneSide(const ImageRecord& record) {
  return std::max(record.scene_side(), PictureSide(record));
}

StatusOr<std::optional<ImageRecord>> ImageStore::Find(std::string_view id) const {
  return FindRecord<ImageRecord>(database_, Key(Table::kImages, collection_, id));
}

StatusOr<ImageRecord> ImageStore::Get(std::string_view id) const {
  ASSIGN_OR_RETURN(std::optional<ImageRecord> record, Find(id));
  if (record) return *std::move(record);
  return Error(reason::kImageNotFound, "the collection '{}' has no image {}", collection_, id);
}

std::string ImageStore::FeatureKey(std::string_view feature, std::string_view id) const {
  for (const auto& [name, table] : kFeatureTables) {
    if (name == feature) return Key(table, collection_, id);
  }
  return Key(Table::kFeatures, collection_, fmt::format("{}/{}", feature, id));
}

void ImageStore::DeleteFeatures(std::string_view feature, Batch& batch) const {
  batch.DeletePrefix(FeatureKey(feature, ""));
}

StatusOr<StoredFeature> ImageStore::GetFeature(std::string_view feature,
                                               std::string_view id) const {
  ASSIGN_OR_RETURN(const std::string value,
                   GetExisting(database_, FeatureKey(feature, id), "a search feature"));
  return ParseFeature(value);
}

StatusOr<std::string> ImageStore::GetPicture(std::string_view digest) const {
  return GetExisting(database_, Key(Table::kPictures, collection_, digest), "a picture");
}

Status ImageStore::ForEach(const RecordVisitor& visit, std::string_view from) const {
  const auto parse = [&](std::string_view id, std::string_view bytes) -> Status {
    ASSIGN_OR_RETURN(const ImageRecord record, ParseRecord<ImageRecord>(bytes));
    return visit(id, record);
  };
  return database_.Scan(Key(Table::kImages, collection_), parse, from);
}

Status ImageStore::ForEachFeature(std::string_view feature, const FeatureVisitor& visit,
                                  std::string_view from) const {
  const auto parse = [&](std::string_view id, std::string_view value) {
    return visit(id, ParseFeature(value));
  };
  return database_.Scan(FeatureKey(feature, {}), parse, from);
}

Status ImageStore::ForEachWithPicture(std::string_view digest, const IdVisitor& visit) const {
  return database_.Scan(Key(Table::kPictureUses, collection_, digest),
                        [&](std::string_view id, auto) { return visit(id); });
}

void ImageStore::Put(std::string_view id, const ImageRecord& record, const ImageContent& content,
                     Batch& batch) const {
  const auto put = [&](const std::string& digest, const std::string& picture) {
    batch.Put(Key(Table::kPictureUses, collection_, digest).append(id), "");
    batch.Put(Key(Table::kPictures, collection_, digest), picture);
  };
  put(record.picture_digest(), content.picture);
  if (!record.scene_digest().empty()) put(record.scene_digest(), content.scene);
  for (const auto& [feature, stored] : content.features) PutFeature(feature, id, stored, batch);
  Update(id, record, batch);
}

void ImageStore::Update(std::string_view id, const ImageRecord& record, Batch& batch) const {
  batch.Put(Key(Table::kImages, collection_, id), record.SerializeAsString());
}

void ImageStore::PutFeature(std::string_view feature, std::string_view id,
                            const StoredFeature& stored, Batch& batch) const {
  ByteWriter header;
  header.Put(std::array{kVersionFollows, stored.version});
  batch.Put(FeatureKey(feature, id), std::move(header).Take() + stored.bytes);
}

void ImageStore::Delete(std::string_view id, const ImageRecord& record,
                        std::span<const std::string> features, Batch& batch) const {
  batch.Delete(Key(Table::kImages, collection_, id));
  for (const std::string& feature : features) batch.Delete(FeatureKey(feature, id));
  for (const std::string& digest : std::set{record.picture_digest(), SceneDigest(record)}) {
    batch.Delete(Key(Table::kPictureUses, collection_, digest).append(id));
    batch.Put(Key(Table::kPicturesLeft, collection_, digest), "");
  }
}

std::optional<std::string_view> ImageIdInKey(char table, std::string_view rest) {
  const Table kind{table};
  if (kind == Table::kFeatures) return rest.substr(rest.find('/') + 1);
  const bool is_feature =
      std::ranges::any_of(kFeatureTables, [&](const auto& named) { return named.second == kind; });
  return is_feature || kind == Table::kImages ? std::optional(rest) : std::nullopt;
}

StatusOr<ImageChanges> ImageChanges::Of(const Batch& batch) {
  ImageChanges changes;
  for (const auto& [action, key, value] : batch.changes()) {
    const size_t slash = key.find('/');
    const auto id = ImageIdInKey(key.front(), std::string_view(key).substr(slash + 1));
    if (!id) continue;
    changes.collection = key.substr(1, slash - 1);
    if (action == Batch::Action::kDeletePrefix) {
      changes.deletes_all = true;
      continue;
    }
    Change& change = changes.by_id[std::string(*id)];
    if (Table{key.front()} != Table::kImages) {
      change.writes_features = true;
      continue;
    }
    change.writes_record = true;
    change.record.reset();
    if (action == Batch::Action::kPut) {
      ASSIGN_OR_RETURN(change.record, ParseRecord<ImageRecord>(value));
    }
  }
  return changes;
}

Status DeleteUnusedPictures(Database& database, std::string_view collection) {
  ASSIGN_OR_RETURN(const bool any_left, database.HasAny(Key(Table::kPicturesLeft, collection)));
  if (!any_left) return OkStatus();
  std::set<std::string, std::less<>> in_training;
  RETURN_IF_ERROR(database.Scan(
      Key(Table::kRunInputs, collection), [&](auto, std::string_view bytes) -> Status {
        ASSIGN_OR_RETURN(const auto input, ParseRecord<storage::v1::RunInput>(bytes));
        for (const auto& example : input.examples()) in_training.insert(example.picture());
        for (const auto& example : input.backgrounds()) in_training.insert(example.picture());
        for (const auto& scene : input.scenes()) in_training.insert(scene.picture());
        return OkStatus();
      }));
  Batch batch;
  RETURN_IF_ERROR(database.Scan(
      Key(Table::kPicturesLeft, collection), [&](std::string_view digest, auto) -> Status {
        if (in_training.contains(digest)) return OkStatus();
        ASSIGN_OR_RETURN(const bool used,
                         database.HasAny(Key(Table::kPictureUses, collection, digest)));
        if (!used) batch.Delete(Key(Table::kPictures, collection, digest));
        batch.Delete(Key(Table::kPicturesLeft, collection, digest));
        return OkStatus();
      }));
  return database.Write(std::move(batch));
}

}  // namespace bocage::store
