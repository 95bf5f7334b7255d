#include "core/learners/rcnn/verifier.h"

#include <algorithm>
#include <cmath>

#include "core/base/portable_math.h"

namespace bocage::rcnn {

convnet::Architecture Verifier::Architecture(int class_count) {
  return {{.outputs = 32, .size = 4, .stride = 2},
          {.outputs = 32, .stride = 2},
          {.outputs = 32},
          {.outputs = 64, .stride = 2},
          {.outputs = 64},
          {.outputs = 64, .stride = 2},
          {.outputs = 96, .padding = 0},
          convnet::Head(kClasses + class_count)};
}

Affine Verifier::WindowOn(const Box& proposal) {
  constexpr double kContext = 1.3;
  // Halfway between a square and the box: a thin object gets detail, and still looks thin.
  const double width = kContext * std::sqrt(proposal.width * proposal.longer_side());
  const double height = kContext * std::sqrt(proposal.height * proposal.longer_side());
  return {width / kSide, 0, 0, height / kSide, proposal.x - width / 2, proposal.y - height / 2};
}

std::vector<float> Softmax(std::span<const float> logits) {
  const float top = std::ranges::max(logits);
  std::vector<float> shares;
  float total = 0;
  for (const float logit : logits) {
    total += shares.emplace_back(portable::Exp(Bounded(logit - top, 30)));
  }
  for (float& share : shares) share /= total;
  return shares;
}

}  // namespace bocage::rcnn
