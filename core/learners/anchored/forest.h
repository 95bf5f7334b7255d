#pragma once

#include <optional>
#include <vector>

#include "core/learners/anchored/channels.h"
#include "core/learners/anchored/grove.h"
#include "core/learners/fisher/classifier.h"
#include "core/learning/calibration.h"
#include "core/learning/forest.h"

namespace bocage::anchored {

// Mixes the scores of a Fisher classifier with those of the groves.
struct Blend {
  // Whether the groves might change the answer. If not, they are not run.
  bool NeedsGroves(std::span<const float> fisher_scores) const;
  void Mix(std::span<const float> grove_scores, std::span<float> fisher_scores) const;

  float grove_share = 0;
};

// The default classifier: the mean of its groves' scores, blended with those of a Fisher classifier
// unless the groves alone solved the task.
class Forest final : public bocage::Forest {
 public:
  static constexpr std::string_view kTag = "anchored";
  // The first version has no Fisher classifier.
  static constexpr uint32_t kVersion = 2;

  struct Parts {
    int class_count = 0;
    ChannelModel channel_model;
    std::vector<Grove> whole;  // At least one.
    std::vector<Grove> close;  // Run on zoomed crops, only if the others' margin is small.
    Calibration calibration;
    std::optional<fisher::Classifier> fisher;
    Blend blend;
  };

  explicit Forest(Parts parts) : parts_(std::move(parts)) {}

  static Forest Read(ByteReader& reader, uint32_t version, int class_count);

  std::string_view tag() const override { return kTag; }
  uint32_t version() const override { return parts_.fisher ? kVersion : 1; }
  std::optional<int> side() const override { return std::nullopt; }
  bool shrinks_pictures() const override { return parts_.fisher.has_value(); }
  int tree_count() const override;
  Prediction Classify(const Picture& picture) const override;
  Evidence Explain(const Picture& picture, int label) const override;
  Embedding Embed(const Picture& picture) const override;
  void Write(ByteWriter& writer) const override;

 private:
  std::vector<float> GroveScores(const Picture& picture) const;

  Parts parts_;
};

}  // namespace bocage::anchored
