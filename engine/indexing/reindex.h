// Finds the images that lack features, and has the Indexer give them those.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/collection.h"
#include "engine/indexing/indexer.h"

namespace bocage::engine {

// As in the API's search.proto.
struct ReindexOptions {
  bool unindexed_only = false;
  bool verify_pictures = false;
};

struct ReindexProgress {
  int checked = 0;
  int total = 0;
  int reindexed = 0;
  std::vector<std::string> damaged_ids;  // Of pictures, since the last report.
};

// Computes again each feature that is missing, outdated or damaged, and any wrong count. It stores
// its work as it goes, so a later call does only the rest.
Status Reindex(Indexer& indexer, Collection& collection, const ReindexOptions& options,
               const std::function<void(const ReindexProgress&)>& report,
               const Cancelled& cancelled);

// For a collection that has gained a feature, as with a new backbone: marks the images that lack
// it as unindexed, so that no search of a server waits for them.
Status MarkUnindexed(Collection& collection, const Cancelled& cancelled);

// The ids of the images whose records say that they are unindexed.
StatusOr<std::vector<std::string>> ListUnindexed(const Collection& collection,
                                                 const Cancelled& cancelled);

// Whether the collection was made, or last reindexed, with today's features and versions.
StatusOr<bool> HasCurrentFeatures(Collection& collection);
Status MarkFeaturesCurrent(const Collection& collection, std::span<const Extractor> extractors,
                           store::Batch& batch);

}  // namespace bocage::engine
