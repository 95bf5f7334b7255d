#pragma once

#include <functional>
#include <vector>

#include "core/base/status.h"
#include "core/image/plane.h"
#include "core/learners/fisher/weights.h"

namespace bocage::fisher {

// The Fisher vectors of a pool: for each example, `views` in a row, of which the first is plain.
struct Rows {
  int count() const { return static_cast<int>(labels.size()); }
  const int16_t* Vector(int row) const { return &vectors[static_cast<size_t>(row) * kVectorSize]; }

  int views = 1;
  int class_count = 0;
  std::vector<int16_t> vectors;
  std::vector<int> labels;
  std::vector<int> groups;
};

struct Regression {
  Weights weights;
  Plane held_out;  // Each row's scores, had its group been left out.
};

// Ridge regression. The families count as much as serves the held-out scores best. Stops if
// `check_cancelled` fails.
StatusOr<Regression> Regress(const Rows& rows, const std::function<Status()>& check_cancelled);

}  // namespace bocage::fisher
