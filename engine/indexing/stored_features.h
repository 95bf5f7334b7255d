// Reads features from the database, and computes again those that are missing, outdated or damaged.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/features/feature.h"
#include "engine/cancellation.h"
#include "engine/image.h"

namespace bocage::engine {

class Collection;

// Of every feature that an image may have.
std::vector<std::string> StoredFeatureNames();

// The bytes of a stored feature that is current and undamaged.
std::optional<std::string> FindSoundFeature(const store::ImageStore& images,
                                            const Extractor& extractor, std::string_view id);

// Whether an image lacks any of these features, by that test.
bool LacksFeatures(const store::ImageStore& images, std::span<const Extractor> extractors,
                   std::string_view id);

// The stored feature if it is sound, and otherwise that of the stored picture.
StatusOr<std::string> FeatureOf(const store::ImageStore& images, const Extractor& extractor,
                                std::string_view id);

struct FeatureRepair {
  std::string id;
  std::vector<const Extractor*> extractors;
  // The rest is filled in.
  std::vector<std::string> features;  // One for each extractor, or none.
  bool picture_is_damaged = false;
  std::string picture_digest;
};

// Fills in each repair from its image's stored picture, on the pool.
Status ComputeFeatures(Collection& collection, std::span<FeatureRepair> repairs,
                       const Cancelled& cancelled);

// Adds a repair to a batch. If `record`, which is the image's as it is now, has another picture by
// now, the repair is emptied instead.
void StageRepair(const store::ImageStore& images, FeatureRepair& repair, ImageRecord& record,
                 store::Batch& batch);

// Does both, and calls `take` with the batch while the collection is still locked.
Status RepairFeatures(Collection& collection, std::span<FeatureRepair> repairs,
                      const std::function<Status(const Lock&, store::Batch)>& take,
                      const Cancelled& cancelled);

}  // namespace bocage::engine
