#include "core/index/histogram_index.h"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace bocage {

void HistogramIndex::Put(const std::string& id, const std::string& label,
                         const Histogram& histogram) {
  const auto [row, is_new] = rows_.try_emplace(id, entries_.size());
  if (is_new) {
    entries_.emplace_back();
    histograms_.emplace_back();
  }
  entries_[row->second] = {id, label};
  histograms_[row->second] = histogram;
}

std::vector<Match> HistogramIndex::Nearest(const Histogram& query, size_t k) const {
  std::vector<uint32_t> distances(histograms_.size());
  HistogramDistances(query, histograms_, distances);
  std::vector<size_t> nearest(std::min(k, distances.size()));
  const auto rank = [&](size_t row) { return std::tie(distances[row], entries_[row].id); };
  std::ranges::partial_sort_copy(std::views::iota(size_t{0}, distances.size()), nearest, {}, rank,
                                 rank);
  std::vector<Match> matches;
  matches.reserve(nearest.size());
  for (const size_t row : nearest) {
    matches.push_back({entries_[row].id, entries_[row].label, HistogramLikeness(distances[row])});
  }
  return matches;
}

}  // namespace bocage
