#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/learners/rcnn/calibration.h"
#include "core/learners/rcnn/object_sizes.h"
#include "core/learners/rcnn/proposer.h"
#include "core/learners/rcnn/rescorer.h"
#include "core/learners/rcnn/verifier.h"
#include "core/learning/object_detector.h"

namespace bocage::rcnn {

// Finds and names the objects in a scene, with two stages of convolutional networks.
class Detector final : public ObjectDetector {
 public:
  static constexpr std::string_view kTag = "rcnn";
  // The first version has no rescorer.
  static constexpr uint32_t kVersion = 2;

  struct Parts {
    std::vector<std::string> labels;  // Boxes may have classes that the model's classifier lacks.
    bool colour = false;
    ObjectSizes sizes;
    Proposer proposer;
    std::vector<Verifier> verifiers;  // At least one.
    Calibration calibration;
    std::optional<Rescorer> rescorer;
  };

  explicit Detector(Parts parts) : parts_(std::move(parts)) {}

  static Detector Read(ByteReader& reader, uint32_t version);
  std::string_view tag() const override { return kTag; }
  uint32_t version() const override { return parts_.rescorer ? kVersion : 1; }
  std::string_view backbone() const override {
    return parts_.rescorer ? std::string_view(parts_.rescorer->backbone) : "";
  }
  void Write(ByteWriter& writer) const override;

  const std::vector<std::string>& labels() const { return parts_.labels; }
  const ObjectSizes& sizes() const { return parts_.sizes; }

  // Detections by falling confidence, with no threshold. `sizes` are in the picture's pixels; time
  // is proportional to its area over the square of the smallest. `network` is its backbone, if it
  // names one.
  StatusOr<std::vector<Detection>> Detect(const Picture& picture, SizeRange sizes,
                                          const Backbone* network) const;

 private:
  Parts parts_;
};

}  // namespace bocage::rcnn
