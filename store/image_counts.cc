#include "store/image_counts.h"

#include <array>

#include "core/base/bytes.h"
#include "store/keys.h"

namespace bocage::store {
namespace {

// The totals are under the collection's bare key, and a label's count under this and the label.
constexpr std::string_view kLabelPrefix = "=";
constexpr std::string_view kUnindexedKey = "unindexed";

struct StoredCount {
  void Write(ByteWriter& writer) const { writer.Put(std::array{images, backgrounds}); }
  static StoredCount Read(ByteReader& reader) { return {reader.Get<int>(), reader.Get<int>()}; }

  int images = 0;
  int backgrounds = 0;
};

StatusOr<std::optional<StoredCount>> FindCount(const View& database, const std::string& key) {
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, database.Get(key));
  if (!bytes) return std::nullopt;
  return Decode<StoredCount>(*bytes, "count of images");
}

void Tally(const ImageRecord& record, int change, ImageCounts& counts) {
  counts.images += change;
  counts.backgrounds += IsBackground(record) ? change : 0;
  counts.unindexed += record.unindexed() ? change : 0;
  counts.by_label[record.label()] += change;
}

}  // namespace

StatusOr<ImageCounts> CountImages(const View& database, std::string_view collection) {
  ImageCounts counts;
  RETURN_IF_ERROR(ImageStore(database, collection).ForEach([&](auto, const ImageRecord& record) {
    Tally(record, 1, counts);
    return OkStatus();
  }));
  return counts;
}

StatusOr<ImageCounts> GetCounts(const View& database, std::string_view collection, bool by_label) {
  ASSIGN_OR_RETURN(const auto total, FindCount(database, Key(Table::kCounts, collection)));
  if (!total) return CountImages(database, collection);
  ASSIGN_OR_RETURN(const auto unindexed,
                   FindCount(database, Key(Table::kCounts, collection, kUnindexedKey)));
  ImageCounts counts{total->images, total->backgrounds, unindexed.value_or(StoredCount()).images};
  if (!by_label) return counts;
  RETURN_IF_ERROR(database.Scan(Key(Table::kCounts, collection, kLabelPrefix),
                                [&](std::string_view label, std::string_view bytes) -> Status {
                                  ASSIGN_OR_RETURN(const auto count,
                                                   Decode<StoredCount>(bytes, "count of images"));
                                  counts.by_label.emplace(label, count.images);
                                  return OkStatus();
                                }));
  return counts;
}

void DeleteCounts(std::string_view collection, Batch& batch) {
  batch.DeletePrefix(Key(Table::kCounts, collection));
}

StatusOr<int> UpdateCounts(const View& database, std::string_view collection,
                           const ImageChanges& changes, Batch& batch) {
  // The totals as they will be, and what each label's stored count is to gain.
  ASSIGN_OR_RETURN(ImageCounts counts, GetCounts(database, collection, /*by_label=*/false));
  const bool had_unindexed = counts.unindexed > 0;
  for (const auto& [id, change] : changes.by_id) {
    if (!change.writes_record) continue;
    ASSIGN_OR_RETURN(const auto before, ImageStore(database, collection).Find(id));
    if (before) Tally(*before, -1, counts);
    if (change.record) Tally(*change.record, 1, counts);
  }
  batch.Put(Key(Table::kCounts, collection),
            Encode(StoredCount{counts.images, counts.backgrounds}));
  if (had_unindexed || counts.unindexed > 0) {
    batch.Put(Key(Table::kCounts, collection, kUnindexedKey),
              Encode(StoredCount{counts.unindexed}));
  }
  for (const auto& [label, gain] : counts.by_label) {
    if (gain == 0) continue;
    const std::string key = Key(Table::kCounts, collection, kLabelPrefix) + label;
    ASSIGN_OR_RETURN(const auto stored, FindCount(database, key));
    const int images = stored.value_or(StoredCount()).images + gain;
    images > 0 ? batch.Put(key, Encode(StoredCount{images})) : batch.Delete(key);
  }
  return counts.images;
}

}  // namespace bocage::store
