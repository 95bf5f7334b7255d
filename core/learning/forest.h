#pragma once

#include <optional>
#include <vector>

#include "core/image/picture.h"
#include "core/learning/embedding.h"
#include "core/learning/model_part.h"

namespace bocage {

inline constexpr float kDefaultStrictness = 0.5F;

// Whether a picture is like nothing that a forest was trained on. A blank one always is.
inline bool IsUnfamiliar(float familiarity, float strictness = kDefaultStrictness) {
  return familiarity == 0 || familiarity < strictness;
}

struct Prediction {
  std::vector<float> confidences;  // One for each class; they add up to one.
  float familiarity = 0;           // See Familiarity. It is zero only for a blank picture.
};

// The parts of a picture that led to a forest's answer.
struct Evidence {
  struct Vertex {
    float x;  // As a share of the picture's width.
    float y;
    int parent;  // The vertex that this one is tied to, or -1.
  };
  using Instance = std::vector<Vertex>;

  // A forest fills one of these.
  std::vector<Instance> instances;  // Of one graph.
  Picture votes;  // A coarse heat map: 255 where the picture supports the answer most.
};

// The part of a model that classifies.
class Forest : public ModelPart {
 public:
  virtual int tree_count() const = 0;

  // If given, the methods below take only pictures stretched to a square of this side.
  virtual std::optional<int> side() const = 0;
  // Whether they may be given a picture some times larger than a stored one, which saves a step.
  virtual bool shrinks_pictures() const { return false; }

  virtual Prediction Classify(const Picture& picture) const = 0;
  virtual Evidence Explain(const Picture& picture, int label) const = 0;

  // Pictures that reach the same leaves, and get the same scores, lie close together.
  virtual Embedding Embed(const Picture& picture) const = 0;
};

}  // namespace bocage
