// Joins the forest's confidences with the scores from a backbone. The two err differently, and
// which is the better differs by task.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/learning/calibration.h"

namespace bocage::backbone {

class Fusion {
 public:
  // An example that both held out.
  struct Sample {
    int label;
    std::span<const float> by_forest;
    std::span<const float> scores;
  };

  // `samples` are in random order. `class_sizes` counts each class's examples.
  static Fusion Fit(std::span<const Sample> samples, std::span<const int> class_sizes);

  // Whether the backbone so seldom corrects such an answer that it need not be asked.
  bool IsSure(std::span<const float> by_forest) const {
    return std::ranges::max(by_forest) >= sure_confidence_;
  }

  // Gives confidences.
  std::vector<float> Join(std::span<const float> by_forest, std::vector<float> scores) const;

  // The forest's part in an answer, from 0 to 1.
  float forest_share() const;

  void Write(ByteWriter& writer) const {
    writer.Put(forest_weight_, calibration_, sure_confidence_);
  }
  static Fusion Read(ByteReader& reader, int class_count);

 private:
  void AddForest(std::span<const float> by_forest, std::span<float> scores) const;
  // Fits the calibration, and returns the cross-entropy.
  double Calibrate(std::span<const Sample> samples, std::span<const int> class_sizes);
  void FitSureConfidence(std::span<const Sample> samples);

  float forest_weight_ = 0;  // Of the logarithms of its confidences, added to the scores.
  Calibration calibration_;
  float sure_confidence_ = 2;
};

}  // namespace bocage::backbone
