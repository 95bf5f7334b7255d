#include "cli/audit/checks.h"

#include <algorithm>
#include <utility>

#include "rpc/errors.h"

namespace bocage::cli {

std::set<const ImageFile*> AuditReport::ImagesWith(std::initializer_list<Fault> faults) const {
  std::set<const ImageFile*> files;
  for (const auto& [fault, found] : findings) {
    if (std::ranges::count(faults, fault) == 0) continue;
    for (const Finding& finding : found) {
      for (const Finding::Image& image : finding.images) files.insert(image.file);
    }
  }
  return files;
}

Status StoredSet::SearchWithEach(std::span<const ImageFile* const> queries,
                                 const v1::SearchOptions& options, const Matched& matched) const {
  constexpr size_t kQueriesPerCall = 128;
  while (!queries.empty()) {
    const auto files = queries.first(std::min(kQueriesPerCall, queries.size()));
    queries = queries.subspan(files.size());
    std::vector<v1::Query> batch;
    batch.reserve(files.size());
    for (const ImageFile* file : files) batch.push_back(StoredQuery(file->id));
    ASSIGN_OR_RETURN(const auto response, client.BatchSearch(std::move(batch), options));
    for (int i = 0; i < response.results_size(); ++i) {
      RETURN_IF_ERROR(rpc::FromProto(response.results(i).error()));
      matched(*files[i], response.results(i));
    }
  }
  return OkStatus();
}

}  // namespace bocage::cli
