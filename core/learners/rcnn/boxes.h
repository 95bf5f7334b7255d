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

// Non-maximum suppression. Sorts by falling confidence, and drops each detection that a kept one
// `suppresses`. Only those that share a square of side `cell` are compared, so time is linear.
using Suppresses = std::function<bool(const Detection& stronger, const Detection& weaker)>;
std::vector<Detection> SuppressNonMaxima(std::vector<Detection> detections, float cell,
                                         const Suppresses& suppresses);

}  // namespace bocage::rcnn
