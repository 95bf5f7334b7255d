// Gives images the boxes that lie with them. docs/boxes.md has the rules.
#pragma once

#include <cstdint>
#include <string>

#include "cli/input/image_file.h"
#include "cli/output.h"
#include "core/base/status.h"

namespace bocage::cli {

struct BoxRules {
  // Adding keeps every image, with the boxes of the training set. Auditing keeps every image and
  // box. The others keep one set's images, as far as they are annotated.
  enum class Purpose : uint8_t { kAdding, kTraining, kEvaluating, kAuditing };

  Purpose purpose;
  bool insists = false;  // Takes boxes even where the folders look like classes.
};

// As ListPath; or, if the path holds annotations, a listing that `has_boxes`. Faults in them are
// reported, and the rest goes on.
StatusOr<Listing> ListScenes(const std::string& path, const BoxRules& rules, Output& output);

}  // namespace bocage::cli
