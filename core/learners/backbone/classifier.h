#pragma once

#include <string>
#include <utility>

#include "core/backbone/kernel_ridge.h"
#include "core/learners/backbone/fusion.h"
#include "core/learning/forest.h"
#include "core/learning/reject_threshold.h"

namespace bocage::backbone {

// The mean of the highest few of a picture's cosines with the examples. It reorders them.
float Likeness(std::span<float> cosines);

// Gives a second opinion on the forest's answers, from a backbone.
class Classifier final : public ModelPart {
 public:
  static constexpr std::string_view kTag = "backbone";

  struct Parts {
    std::string backbone;  // Its digest.
    KernelRidge ridge;
    RejectThreshold reject;
    Fusion fusion;
  };

  explicit Classifier(Parts parts) : parts_(std::move(parts)) {}

  static Classifier Read(ByteReader& reader, int class_count);
  std::string_view tag() const override { return kTag; }
  std::string_view backbone() const override { return parts_.backbone; }
  void Write(ByteWriter& writer) const override;

  // Whether the forest's answer is in doubt. If not, it stands, and the network is not run.
  bool IsNeeded(const Prediction& by_forest) const;

  // These take the backbone's map of the picture.
  StatusOr<Prediction> Join(const Prediction& by_forest, const FeatureMap& map) const;
  // Adds to the forest's evidence for a class, once Join has succeeded.
  void Explain(const FeatureMap& map, int label, Evidence& evidence) const;

 private:
  Parts parts_;
};

}  // namespace bocage::backbone
