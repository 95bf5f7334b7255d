#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/image_files.h"
#include "cli/output.h"
#include "core/forest/scorecard.h"

namespace bocage::cli {

// How a model did on a folder of labelled images.
struct Evaluation {
  struct Mistake {
    const ImageFile* file;
    std::string answer;
    float confidence;
    bool unknown;
  };

  std::string model;
  Scorecard scores;
  int unknown = 0;
  std::vector<Mistake> mistakes;
};

Json AsJson(std::span<const Scorecard::Confusion> confusions);
Json AsJson(const Evaluation& evaluation);
std::string Summary(const Evaluation& evaluation);
Table ClassTable(const Scorecard& scores);
// The first few.
Table ConfusionTable(std::span<const Scorecard::Confusion> confusions);

}  // namespace bocage::cli
