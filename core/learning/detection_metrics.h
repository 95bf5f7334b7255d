// Scores detections against true boxes, as COCO's evaluation does (Lin and others, 2014), but with
// no limit on the detections of a scene.
#pragma once

#include <bitset>
#include <map>
#include <span>
#include <vector>

#include "core/image/geometry.h"

namespace bocage {

class DetectionMetrics {
 public:
  struct Truth {
    int label;
    Box box;
    bool is_crowd = false;  // Need not be found, and excuses the detections within it.
  };

  struct Found {
    int label;
    float confidence;
    Box box;
  };

  // Indices into one scene's boxes. Here and below, a detection counts if it has the minimum
  // confidence, and is right from an IoU of 0.5. Only average precisions take all detections.
  struct Mistakes {
    std::vector<int> misses;
    std::vector<int> false_alarms;
  };

  struct Score {
    double precision() const { return right == 0 ? 0 : 1.0 * right / (right + false_alarms); }
    double recall() const { return right == 0 ? 0 : 1.0 * right / objects; }

    int objects = 0;
    int right = 0;
    int false_alarms = 0;
    double count_error = 0;  // The mean over scenes of how far the number found is off.
    double ap50 = 0;         // Average precision, at 101 recalls.
    double ap = 0;           // Its mean over the IoUs 0.5, 0.55, ..., 0.95.
  };

  explicit DetectionMetrics(float min_confidence = 0.5F) : min_confidence_(min_confidence) {}

  Mistakes AddScene(std::span<const Truth> truths, std::span<const Found> found);

  int scene_count() const { return scene_count_; }

  // By label, for each class that has an object or a detection.
  std::map<int, Score> Classes() const;

  // The counts of all classes together, and the mean average precisions of those with objects.
  Score Total() const;

 private:
  static constexpr int kThresholds = 10;

  // What became of a detection at each IoU threshold.
  struct Outcome {
    float confidence;
    std::bitset<kThresholds> is_right;
    std::bitset<kThresholds> is_in_crowd;
  };

  struct Tally {
    Score counts;  // Its count error is the sum.
    std::vector<Outcome> outcomes;
  };

  // Returns how many more were found than there are.
  int AddClass(int label, std::span<const Truth> truths, std::span<const Found> found,
               Mistakes& mistakes);
  static double AveragePrecision(std::span<const Outcome> ranked, int threshold, int objects);

  float min_confidence_;
  int scene_count_ = 0;
  int count_error_ = 0;
  std::map<int, Tally> classes_;
};

}  // namespace bocage
