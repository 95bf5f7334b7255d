// Search by what a backbone finds alike.
#pragma once

#include "core/backbone/backbone.h"
#include "core/features/feature.h"

namespace bocage {

inline constexpr const char* kBackboneFeature = "backbone";

// This feature follows a collection's backbone, so it is not registered. Its version comes from the
// backbone's digest, and so the features of another backbone are outdated.
Extractor BackboneExtractor(const BackbonePointer& backbone);

// Whether the bytes are those of any backbone.
Status CheckBackboneFeature(std::string_view bytes);

}  // namespace bocage
