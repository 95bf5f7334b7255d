// Ridge regression in the dual, for far more features than examples. Its scores for examples held
// out come in closed form, with no second fit.
#pragma once

#include <span>
#include <vector>

#include "core/image/plane.h"

namespace bocage {

// Inverts a positive definite matrix, of which it reads the upper triangle.
Plane InvertSymmetric(Plane matrix);

struct RidgeFit {
  // Regresses on 1 for an example's class and 0 for the others. `gram` has the examples' dot
  // products, with the penalty added to its diagonal. Examples with one number in `groups` are held
  // out together.
  static RidgeFit Of(Plane gram, std::span<const int> labels, std::span<const int> groups,
                     int class_count);

  // A row for each example, and a column for each class.
  Plane coefficients;  // A class's weights are the sum of the examples' features times these.
  Plane held_out;      // The example's scores, had its group been left out.
};

}  // namespace bocage
