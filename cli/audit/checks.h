// The checks of `audit`. Each adds its findings to a report.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cli/audit/data_set.h"

namespace bocage::cli {

enum class Fault : uint8_t {
  kUnreadable,
  kLeak,
  kTwoLabels,
  kDuplicate,
  kWrongLabel,
  kOutlier,
  kThinClass,
};

struct Finding {
  struct Image {
    const ImageFile* file;
    std::string detail;
  };

  std::vector<Image> images;
  // For a finding that has no image.
  std::string label;
  std::string detail;
};

struct AuditReport {
  // The images that these faults were found in.
  std::set<const ImageFile*> ImagesWith(std::initializer_list<Fault> faults) const;

  std::string source;
  bool has_boxes = false;
  // These two count what could be read: images, and then images or boxes.
  std::map<Subset, int> images;
  std::map<std::string, std::map<Subset, int>> classes;

  std::map<Fault, std::vector<Finding>> findings;
  std::map<Fault, std::string> unchecked;  // And why.
  std::vector<std::string> notes;
};

// The readable images of a data set, in a collection of their own.
struct StoredSet {
  using Matched = std::function<void(const ImageFile& file, const v1::SearchResult& result)>;

  Status SearchWithEach(std::span<const ImageFile* const> queries, const v1::SearchOptions& options,
                        const Matched& matched) const;

  Client client;
  std::map<std::string, const ImageFile*> by_id;
};

// Finds duplicates, leaks, and pictures with two labels.
Status CheckCopies(const StoredSet& set, AuditReport& report);

// Trains a model, which stays active, and takes the labels that it doubts. Gives its estimate,
// which is empty if there is none. Call it after CheckCopies.
StatusOr<v1::Estimate> CheckLabels(const StoredSet& set, AuditReport& report, Output& output);

// Call it after CheckLabels.
Status CheckOutliers(const StoredSet& set, bool has_model, AuditReport& report);

void CheckClasses(const v1::Estimate& estimate, AuditReport& report);

}  // namespace bocage::cli
