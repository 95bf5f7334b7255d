// What both stages do with boxes and scores.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/learners/detector/detection.h"

namespace bocage::rcnn {

using detector::Detection;

// The one number by which objects are large or small.
inline float SizeOf(const Box& box) { return (box.width + box.height) / 2; }

// A range of SizeOf.
struct SizeRange {
  SizeRange operator*(float factor) const { return {smallest * factor, largest * factor}; }

  float smallest = 0;
  float largest = 0;
};

// A box relative to an anchor: the shift of its centre, and the logarithms of its sides.
using BoxDelta = std::array<float, 4>;
BoxDelta EncodeDelta(const Box& anchor, const Box& box);
Box ApplyDelta(const Box& anchor, const float* delta);

// Adds `weight` times the gradient of the smooth L1 loss of a predicted delta.
void AddDeltaGradient(const float* predicted, const BoxDelta& target, float weight,
                      float* gradient);

Box ClipTo(const Box& box, int width, int height);

// Limits a network's output. That of a damaged model may be anything, even NaN.
inline float Bounded(float value, float limit) {
  return value > -limit ? std::min(value, limit) : -limit;
}

float Sigmoid(float logit);
float Logit(float probability);

// A detection that non-maximum suppression keeps, and those that it drops for that one's sake.
struct Maximum {
  // Gidaris and Komodakis's box voting: the box becomes the mean, by confidence, of its own and
  // those of its label that overlap it well.
  Detection Voted() const;

  Detection kept;
  std::vector<Detection> suppressed;
};

// By falling confidence. A detection is dropped for the strongest kept one that `suppresses` it.
// Only those that share a square of side `cell` are compared, so time is linear.
using Suppresses = std::function<bool(const Detection& stronger, const Detection& weaker)>;
std::vector<Maximum> SuppressNonMaxima(std::vector<Detection> detections, float cell,
                                       const Suppresses& suppresses);

}  // namespace bocage::rcnn
