#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/collection.h"
#include "engine/search/query.h"
#include "engine/search/signature_measure.h"

namespace bocage::engine {

struct SearchOptions {
  // A registered feature, or kEmbeddingFeature for the active model's.
  std::string feature = kSimilarFeature;
  // With kSignatureFeature: how to compare signatures.
  SignatureMeasure measure;
  int k = 10;
  Filter filter;
  // Leaves out the images that wait for the Indexer, instead of computing their features.
  bool skip_unindexed = false;
  // Gives the nearest image of each label, and none that has no label.
  bool one_per_label = false;
  // With kKeypointsFeature: gives the images that are at least this close to the query.
  std::optional<Relation> duplicates;
  Changes refused;  // With `duplicates`: the changes that rule a copy out.
  // With `duplicates`, if set: the images to pass over. Unlike a filter, it sees only candidates.
  std::function<bool(const Image&)> skips;
};

struct SearchResult {
  std::vector<Match> matches;  // Best first.
  bool query_is_blank = false;
};

// Each query sees every write that was acknowledged before the call. No write waits for it.
StatusOr<Answers<SearchResult>> Search(Collection& collection, std::span<const Query> queries,
                                       const SearchOptions& options, const Cancelled& cancelled);

}  // namespace bocage::engine
