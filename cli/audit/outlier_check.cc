// An outlier is much less like its nearest neighbours in its class than is usual. Plain search and
// the model each judge that, as they err on different images.
#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/audit/checks.h"
#include "cli/progress_bar.h"

namespace bocage::cli {
namespace {

constexpr int kNeighbours = 5;
constexpr size_t kMinClassSize = 10;
constexpr double kMinDeviations = 3;

using FilesByLabel = std::map<std::string, std::vector<const ImageFile*>>;
using Scores = std::map<const ImageFile*, double>;

double MedianOf(const Scores& scores) {
  std::vector<double> values;
  values.reserve(scores.size());
  for (const auto& [file, score] : scores) values.push_back(score);
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Scores LessMedian(Scores scores) {
  const double median = MedianOf(scores);
  for (auto& [file, score] : scores) score -= median;
  return scores;
}

// Robust z-scores, by the median absolute deviation. They are all 0 if most scores are equal.
Scores Standardise(const Scores& scores) {
  constexpr double kDeviationsPerMad = 1.4826;
  Scores centred = LessMedian(scores);
  Scores distances = centred;
  for (auto& [file, distance] : distances) distance = std::abs(distance);
  const double deviation = kDeviationsPerMad * MedianOf(distances);
  for (auto& [file, score] : centred) score = deviation > 0 ? score / deviation : 0;
  return centred;
}

// Each image's mean likeness to its neighbours, against that of its class.
StatusOr<Scores> ScoreLikeness(const StoredSet& set, const FilesByLabel& classes, bool by_model) {
  ProgressBar progress(by_model ? "Finding outliers by the model" : "Finding outliers");
  Scores all;
  for (const auto& [label, files] : classes) {
    v1::SearchOptions options;
    options.set_k(kNeighbours);
    if (by_model) options.mutable_by_model();
    if (!label.empty()) options.mutable_filter()->add_labels(label);
    Scores of_class;
    RETURN_IF_ERROR(set.SearchWithEach(
        files, options, [&](const ImageFile& file, const v1::SearchResult& result) {
          double& likeness = of_class[&file];
          for (const v1::Match& match : result.matches()) likeness += match.score() / kNeighbours;
          progress.Show(std::ssize(all) + std::ssize(of_class), std::ssize(set.by_id));
        }));
    all.merge(LessMedian(std::move(of_class)));
  }
  return Standardise(all);
}

}  // namespace

Status CheckOutliers(const StoredSet& set, bool has_model, AuditReport& report) {
  FilesByLabel classes;
  for (const auto& [id, file] : set.by_id) classes[file->label].push_back(file);
  std::erase_if(classes, [](const auto& entry) { return entry.second.size() < kMinClassSize; });
  if (classes.empty()) {
    if (report.findings[Fault::kOutlier].empty())
      report.unchecked[Fault::kOutlier] = "there are too few images to tell what is usual";
    return OkStatus();
  }
  ASSIGN_OR_RETURN(Scores scores, ScoreLikeness(set, classes, /*by_model=*/false));
  if (has_model) {
    ASSIGN_OR_RETURN(const Scores by_model, ScoreLikeness(set, classes, /*by_model=*/true));
    for (auto& [file, score] : scores) score += by_model.at(file);
    scores = Standardise(scores);
  }
  const std::set<const ImageFile*> reported =
      report.ImagesWith({Fault::kTwoLabels, Fault::kWrongLabel, Fault::kOutlier});
  std::vector<std::pair<double, const ImageFile*>> outliers;
  for (const auto& [file, score] : scores) {
    if (score < -kMinDeviations && !reported.contains(file)) outliers.emplace_back(score, file);
  }
  std::ranges::sort(outliers);
  for (const auto& [score, file] : outliers) {
    report.findings[Fault::kOutlier].push_back(
        {.images = {
             {file, file->label.empty() ? "unlike the rest" : "unlike the rest of its class"}}});
  }
  return OkStatus();
}

}  // namespace bocage::cli
