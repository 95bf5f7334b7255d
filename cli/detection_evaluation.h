// How a detector does on annotated scenes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bocage/v1/recognition.pb.h"
#include "cli/input/image_file.h"
#include "cli/output.h"
#include "core/learning/detection_metrics.h"

namespace bocage::cli {

class DetectionEvaluation {
 public:
  // A scene with mistakes. Its detections are those of the minimum confidence.
  struct Scene {
    const ImageFile* file;
    int width;
    int height;
    std::vector<DetectionMetrics::Truth> truths;
    std::vector<DetectionMetrics::Found> found;
    DetectionMetrics::Mistakes mistakes;
  };

  DetectionEvaluation(const v1::Model& model, float min_confidence);

  // `file` is annotated, and must outlive this. `answer` has detections of any confidence,
  // likeliest first. `is_stored` says that the collection has the file with boxes.
  void Add(const ImageFile& file, const v1::Detections& answer, bool is_stored);

  Table ClassTable() const;
  std::vector<std::string> Summary() const;
  Json AsJson() const;

  int scene_count() const { return metrics_.scene_count(); }
  const std::string& model() const { return model_; }
  const std::string& label(int number) const { return labels_[number]; }
  const std::vector<Scene>& mistaken_scenes() const { return mistaken_; }

 private:
  int NumberOf(const std::string& label);
  std::vector<std::string> MissingLabels() const;

  std::string model_;
  int model_classes_;
  float min_confidence_;
  DetectionMetrics metrics_;
  std::vector<std::string> labels_;  // The model's come first.
  std::map<std::string, int> numbers_;
  std::vector<Scene> mistaken_;
  int stored_ = 0;
};

// A self-contained web page, with the misses and false alarms drawn.
std::string DetectionPage(const DetectionEvaluation& evaluation, std::string_view source);

}  // namespace bocage::cli
