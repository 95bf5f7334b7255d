#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/image_files.h"
#include "cli/output.h"
#include "core/learning/metrics.h"

namespace bocage::cli {

// How a model did on some labelled images.
struct Evaluation {
  struct Mistake {
    const ImageFile* file;
    std::string answer;
    float confidence;
    bool unknown;
  };

  // An image that was not trained on, but is a copy of one that was.
  struct Copy {
    const ImageFile* file;
    std::string original;
  };

  // The images that would be answered at a least confidence: those that reach it, and are familiar.
  struct Threshold {
    float min_confidence;
    int answered = 0;
    int right = 0;
  };

  std::string model;
  ClassificationMetrics scores;
  int unknown = 0;
  std::vector<Threshold> thresholds = {{0}, {0.5F}, {0.7F}, {0.8F}, {0.9F}, {0.95F}, {0.99F}};
  std::vector<Mistake> mistakes;
  std::optional<int> trained_on;  // An imported model cannot tell.
  std::vector<Copy> copies;
  int right_among_new = 0;  // Among the images that are neither trained on nor copies.
  std::map<std::string, int> missing_labels;  // Those that the model lacks, and their images.
};

Json AsJson(std::span<const ClassificationMetrics::Confusion> confusions);
Json AsJson(const Evaluation& evaluation);
// A few sentences.
std::vector<std::string> Summary(const Evaluation& evaluation);
Table ClassTable(const ClassificationMetrics& scores);
Table ThresholdTable(const Evaluation& evaluation);
// The first few.
Table ConfusionTable(std::span<const ClassificationMetrics::Confusion> confusions);

// One self-contained web page, with a thumbnail of each mistake. It reads the files again.
std::string EvaluationPage(const Evaluation& evaluation, std::string_view source);

}  // namespace bocage::cli
