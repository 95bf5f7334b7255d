// Turns class scores into confidences and a reject option, fitted on out-of-fold scores.
#pragma once

#include <span>
#include <vector>

#include "core/base/bytes.h"

namespace bocage {

// A training image, scored by the groves that held it out.
struct OutOfFoldScore {
  int label;
  std::vector<float> scores;
};

// The index of the first highest score.
int ArgMax(std::span<const float> scores);

// How far a class's score lies above the best of the others'.
float Margin(std::span<const float> scores, int label);

// Whether nearly every image has so large a margin that more training would be wasted.
bool IsSolved(std::span<const OutOfFoldScore> held_out);

// A smooth share of wrong answers, which does not depend on the scale of the scores. It compares
// ways to score with less noise than a count would.
double SoftError(std::span<const OutOfFoldScore> held_out);

// How well a picture fits what a model knows: above 0 and below 1, and a half at the reject
// threshold. It is 3/4 at `spread` above the threshold, and 1/4 as far below.
float Familiarity(float score, float threshold, float spread);

struct Calibration {
  // `held_out` are in random order. `class_sizes` counts each class's training images.
  static Calibration Fit(std::span<const OutOfFoldScore> held_out,
                         std::span<const int> class_sizes);

  // Turns scores into confidences, in place. Returns the familiarity of the top score.
  float Apply(std::span<float> scores) const;

  void Write(ByteWriter& writer) const {
    writer.Put(class_bias, inverse_temperature, reject_threshold);
  }
  static Calibration Read(ByteReader& reader, int class_count);

  // Added to each class's score. A class of few images scores low even on new images of its own.
  std::vector<float> class_bias;
  // These defaults serve when no image could be held out.
  float inverse_temperature = 8;   // Multiplies scores before the softmax.
  float reject_threshold = 0.35F;  // A lower top score means unknown.
};

}  // namespace bocage
