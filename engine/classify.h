#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/learning/forest.h"
#include "engine/collection.h"
#include "engine/search/signature_measure.h"

namespace bocage::engine {

struct ClassifyOptions {
  int top = 3;
  bool explain = false;
  float min_confidence = 0;
  float strictness = kDefaultStrictness;
  bool check_trained_on = false;
  bool check_copies = false;
  // If given, the labels of the nearest stored images answer, and no model does.
  std::optional<SignatureMeasure> nearest_signature;
};

struct Classification {
  struct Guess {
    std::string label;
    float confidence;
  };

  std::vector<Guess> top;  // Likeliest first; at least one.
  float familiarity = 0;
  bool unknown = false;
  bool unsure = false;  // Unknown only for want of confidence.
  std::optional<bool> trained_on;
  std::string copy_of;      // The id of a training image, unless it was itself trained on.
  std::string explanation;  // A PNG.
};

// One model answers for all of the files, whatever is activated meanwhile.
StatusOr<Answers<Classification>> Classify(Collection& collection,
                                           std::span<const std::string_view> files,
                                           const ClassifyOptions& options,
                                           const Cancelled& cancelled);

}  // namespace bocage::engine
