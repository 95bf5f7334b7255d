// Learns what scores mean, from images that the scoring groves did not train on.
#pragma once

#include <span>
#include <vector>

#include "core/base/bytes.h"

namespace bocage::anchored {

// A training image, scored by the groves that held it out.
struct Trial {
  int label;
  std::vector<float> scores;
};

// The first of the highest.
int Winner(std::span<const float> scores);

// How far a class's score lies above the best of the others'.
float Margin(std::span<const float> scores, int label);

// Whether nearly every image wins by so much that more groves would be wasted.
bool IsSolved(std::span<const Trial> trials);

struct Calibration {
  // `trials` are in random order. `class_sizes` counts each class's training images.
  static Calibration Fit(std::span<const Trial> trials, std::span<const int> class_sizes);

  // Turns scores into confidences, in place. Returns whether they are of a thing never trained on.
  bool Apply(std::span<float> scores) const;

  void Write(ByteWriter& writer) const;
  static Calibration Read(ByteReader& reader, int class_count);

  // Added to each class's score. A class of few images scores low even on new images of its own.
  std::vector<float> lifts;
  // These defaults serve when no image could be held out.
  float sharpness = 8;        // Multiplies scores before the softmax.
  float least_known = 0.35F;  // A lower top score means unknown.
};

}  // namespace bocage::anchored
