#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "core/base/bytes.h"

namespace bocage {

// What one learner adds to a model. Immutable, and safe to use from many threads.
class ModelPart {
 public:
  virtual ~ModelPart() = default;

  // The name of the learner that reads it.
  virtual std::string_view tag() const = 0;
  // The version of the bytes that Write gives.
  virtual uint32_t version() const { return 1; }
  // The digest of the backbone that it needs, if any.
  virtual std::string_view backbone() const { return {}; }
  virtual void Write(ByteWriter& writer) const = 0;
};

using PartPointer = std::shared_ptr<const ModelPart>;

}  // namespace bocage
