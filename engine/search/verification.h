// Tells identical images, copies and the same thing from what is only similar.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "engine/search/dismissals.h"
#include "engine/search/query.h"

namespace bocage::engine {

// Which matches a search for duplicates wants.
struct DuplicateFilter {
  Relation widest;
  Changes refused;
  const Dismissals& dismissals;
  // Images that need not be looked at, if set.
  std::function<bool(const Image&)> skips;
};

// Checks one query's candidates against a snapshot. All that it is given must outlive it.
class MatchVerifier {
 public:
  // With `duplicates`, each match has its Duplication.
  MatchVerifier(const QueryImage& query, const store::ImageStore& store,
                const DuplicateFilter* duplicates)
      : query_(query), store_(store), duplicates_(duplicates) {}

  // Runs the candidates' reranking. `images` has each candidate's.
  StatusOr<std::vector<Match>> Verify(const Extractor& extractor, const Candidates& candidates,
                                      const std::map<Row, Image>& images) const;

  // Adds the images that have the query's size and picture, which a blank one has no keypoints to
  // find. Then keeps the best `k`, by kind and then by score.
  Status AddTwins(const Filter& filter, size_t k, std::vector<Match>& matches) const;

 private:
  bool Skips(const Image& image) const;
  // Null if it is not wanted.
  std::optional<Match> Describe(const VerifiedMatch& verified, Image image,
                                const ImageRecord& record, const Picture& picture) const;

  const QueryImage& query_;
  const store::ImageStore& store_;
  const DuplicateFilter* duplicates_;
};

}  // namespace bocage::engine
