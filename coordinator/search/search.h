#pragma once

#include <optional>
#include <vector>

#include "coordinator/grounds.h"
#include "coordinator/library/library.h"
#include "coordinator/search/signature_search.h"

namespace bocage::coordinator {

// Answers any number of queries with one set of options, on the collection as it stands. Changes to
// the collection wait until it is destroyed. Run may be called from many threads.
class Search {
 public:
  // Do not call this from the pool.
  static StatusOr<Search> Open(const Grounds& grounds, const std::string& collection,
                               const v1::SearchOptions& options);

  StatusOr<v1::SearchResult> Run(const v1::Query& query) const;

  // The name of the model that ranks, or nothing.
  std::string model() const;

 private:
  Search(const store::ImageStore& images, Shelf::Reading reading, const v1::SearchOptions& options,
         std::optional<SignatureMeasure> measure);

  RowFilter filter() const { return allowed_ ? RowFilter(*allowed_) : RowFilter(); }
  StatusOr<std::vector<ScoredRow>> Score(const Subject& subject) const;
  Status ExamineKinship(const Subject& subject, std::span<const ScoredRow> rows,
                        v1::SearchResult& result) const;

  const store::ImageStore& images_;
  Shelf::Reading reading_;
  v1::SearchOptions::MethodCase method_;
  int k_;
  std::optional<SignatureMeasure> measure_;
  std::optional<std::vector<bool>> allowed_;  // Absent if an index can be asked about all its rows.
};

}  // namespace bocage::coordinator
