#pragma once

#include <utility>
#include <vector>

#include "core/learners/detector/detection.h"
#include "core/learners/detector/platt_calibration.h"
#include "core/learners/detector/proposer.h"
#include "core/learners/detector/verifier.h"
#include "core/learning/object_detector.h"

namespace bocage::detector {

// Finds and names the objects in a scene.
class Detector final : public ObjectDetector {
 public:
  static constexpr std::string_view kTag = "detector";

  struct Parts {
    int class_count = 0;
    bool any_rotation = false;   // Whether to search at each of eight rotations.
    ChannelModel channel_model;  // The verifiers'.
    Proposer proposer;
    std::vector<Verifier> verifiers;  // At least one.
    PlattCalibration calibration;
  };

  explicit Detector(Parts parts) : parts_(std::move(parts)) {}

  static Detector Read(ByteReader& reader, int class_count);
  std::string_view tag() const override { return kTag; }
  void Write(ByteWriter& writer) const override;

  // Detections by falling confidence, with no threshold. `smallest` is the longer side of the
  // smallest object to look for, at least 16 pixels; time is proportional to the scene's area over
  // its square.
  std::vector<Detection> Detect(const Picture& picture, float smallest) const;

 private:
  // Appends every verified proposal, with its box in the upright scene.
  void Search(const RotatedScene& scene, float smallest, std::vector<Detection>& verified) const;
  Detection Verify(const RotatedScene& scene, const Proposal& proposal,
                   SceneScanner& scanner) const;

  Parts parts_;
};

}  // namespace bocage::detector
