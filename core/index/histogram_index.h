#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/signature/histogram.h"

namespace bocage {

struct Match {
  std::string id;
  std::string label;
  float score;  // Higher is more alike.
};

// Exact search by the histogram distance. Searches may run together, but not beside Put.
class HistogramIndex {
 public:
  // Adds an image, or replaces the one with this id.
  void Put(const std::string& id, const std::string& label, const Histogram& histogram);

  // The `k` nearest images. Ties go to the lesser id, so the order of additions never shows.
  std::vector<Match> Nearest(const Histogram& query, size_t k) const;

 private:
  struct Entry {
    std::string id;
    std::string label;
  };

  std::unordered_map<std::string, size_t> rows_;
  std::vector<Entry> entries_;
  std::vector<Histogram> histograms_;
};

}  // namespace bocage
