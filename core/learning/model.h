#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/learning/forest.h"

namespace bocage {

inline constexpr int kMaxClasses = 2000;
inline constexpr int kMaxForestTrees = 10'000;

// The names of the classes, and a part from each learner. docs/storage.md describes the bytes.
struct Model {
  // What Write gives, and then its digest.
  std::string Serialize() const;
  void Write(ByteWriter& writer) const;
  static StatusOr<Model> Parse(std::string_view bytes);

  // The first part of this type, or null.
  template <typename Part>
  const Part* Find() const {
    for (const PartPointer& part : parts) {
      if (const auto* found = dynamic_cast<const Part*>(part.get())) return found;
    }
    return nullptr;
  }

  // Only for a model that has one. One that was trained on boxes alone does not.
  const Forest& forest() const { return *Find<Forest>(); }

  // The digest of the backbone that its parts need, if any.
  std::string_view backbone() const;

  std::vector<std::string> labels;
  std::vector<PartPointer> parts;
};

}  // namespace bocage
