#include "engine/indexing/stored_features.h"

#include <algorithm>

#include "core/features/backbone/extractor.h"
#include "core/features/embedding/extractor.h"
#include "engine/collection.h"
#include "monitoring/log.h"

namespace bocage::engine {

std::vector<std::string> StoredFeatureNames() {
  std::vector<std::string> names = {kEmbeddingFeature, kBackboneFeature};
  for (const Extractor& extractor : Extractors()) names.push_back(extractor.name);
  return names;
}

std::optional<std::string> FindSoundFeature(const store::ImageStore& images,
                                            const Extractor& extractor, std::string_view id) {
  StatusOr<store::StoredFeature> stored = images.GetFeature(extractor.name, id);
  if (!stored.ok() || stored->version != extractor.version ||
      !extractor.check(stored->bytes).ok()) {
    return std::nullopt;
  }
  return std::move(stored->bytes);
}

bool LacksFeatures(const store::ImageStore& images, std::span<const Extractor> extractors,
                   std::string_view id) {
  return std::ranges::any_of(extractors, [&](const Extractor& extractor) {
    return !FindSoundFeature(images, extractor, id);
  });
}

StatusOr<std::string> FeatureOf(const store::ImageStore& images, const Extractor& extractor,
                                std::string_view id) {
  if (std::optional<std::string> stored = FindSoundFeature(images, extractor, id))
    return *std::move(stored);
  ASSIGN_OR_RETURN(const ImageRecord record, images.Get(id));
  ASSIGN_OR_RETURN(const Picture picture, PictureOf(images, record));
  return extractor.extract(picture);
}

Status ComputeFeatures(Collection& collection, std::span<FeatureRepair> repairs,
                       const Cancelled& cancelled) {
  const auto compute = [&](int i) {
    FeatureRepair& repair = repairs[i];
    const store::View snapshot = collection.database().Snapshot();
    const store::ImageStore images(snapshot, collection.name());
    const StatusOr<ImageRecord> record = images.Get(repair.id);
    if (absl::IsNotFound(record.status())) return;
    if (record.ok()) repair.picture_digest = record->picture_digest();
    const StatusOr<Picture> picture = record.ok() ? PictureOf(images, *record) : record.status();
    if (!picture.ok()) {
      repair.picture_is_damaged = true;
      return Log(
          monitoring::Level::kError, "a stored picture is damaged; add its image again",
          {{"collection", collection.name()}, {"id", repair.id}, {"cause", picture.status()}});
    }
    for (const Extractor* extractor : repair.extractors)
      repair.features.push_back(extractor->extract(*picture));
  };
  return collection.ForEach(repairs.size(), compute, cancelled);
}

void StageRepair(const store::ImageStore& images, FeatureRepair& repair, ImageRecord& record,
                 store::Batch& batch) {
  if (record.picture_digest() != repair.picture_digest) {
    repair.features.clear();
    repair.picture_is_damaged = false;
  }
  if (repair.picture_is_damaged) {
    // The next `add` then reads the file again, although it has not changed.
    record.clear_decoder_version();
    images.Update(repair.id, record, batch);
  }
  for (size_t i = 0; i < repair.features.size(); ++i) {
    const Extractor& extractor = *repair.extractors[i];
    images.PutFeature(extractor.name, repair.id, {extractor.version, repair.features[i]}, batch);
  }
}

Status RepairFeatures(Collection& collection, std::span<FeatureRepair> repairs,
                      const std::function<Status(const Lock&, store::Batch)>& take,
                      const Cancelled& cancelled) {
  RETURN_IF_ERROR(ComputeFeatures(collection, repairs, cancelled));
  ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
  const store::ImageStore images = collection.images();
  store::Batch batch;
  for (FeatureRepair& repair : repairs) {
    if (StatusOr<ImageRecord> record = images.Get(repair.id); record.ok())
      StageRepair(images, repair, *record, batch);
  }
  return take(lock, std::move(batch));
}

}  // namespace bocage::engine
