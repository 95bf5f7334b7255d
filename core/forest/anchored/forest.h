#pragma once

#include <vector>

#include "core/forest/anchored/calibration.h"
#include "core/forest/anchored/channels.h"
#include "core/forest/anchored/grove.h"
#include "core/forest/forest.h"

namespace bocage::anchored {

// The default classifier: the mean of its groves' scores.
class Forest final : public bocage::Forest {
 public:
  struct Parts {
    int class_count = 0;
    Lens lens;
    std::vector<Grove> whole;  // At least one.
    std::vector<Grove> close;  // Asked only when the others leave doubt.
    Calibration calibration;
  };

  explicit Forest(Parts parts) : parts_(std::move(parts)) {}

  static Forest Read(ByteReader& reader, int class_count);

  Kind kind() const override { return Kind::kAnchored; }
  std::optional<int> side() const override { return std::nullopt; }
  int tree_count() const override;
  Verdict Classify(const Picture& picture) const override;
  Evidence Explain(const Picture& picture, int label) const override;
  Embedding Embed(const Picture& picture) const override;
  void Write(ByteWriter& writer) const override;

 private:
  Parts parts_;
};

}  // namespace bocage::anchored
