#pragma once

#include <vector>

#include "core/base/random.h"
#include "core/learners/fisher/codebook.h"

namespace bocage::fisher {

// Fits a codebook to a sample of patches: principal components, partly whitened, then k-means.
class CodebookFitter {
 public:
  explicit CodebookFitter(const Family& family) : family_(family) {}

  // Takes `count` of a picture's patches, each as often as its weight says.
  void Sample(const CellPyramid& pyramid, int count, Random& random);

  Codebook Fit(Random random) const;

 private:
  Projection FitProjection(Random& random) const;

  const Family& family_;
  std::vector<Patch> patches_;  // Their cells are gone, but were copied to values_.
  std::vector<int16_t> values_;
};

}  // namespace bocage::fisher
