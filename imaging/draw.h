// Pictures that show people what the methods see.
#pragma once

#include <span>

#include "core/base/picture.h"
#include "core/forest/forest.h"
#include "core/signature/pyramid.h"

namespace bocage::imaging {

// A colour for each code; the commonest is dark.
Picture DrawCodes(const Picture& codes);

// Marks interest points, from yellow for the strongest to red for the weakest.
Picture DrawPoints(const Picture& picture, std::span<const Peak> points);

Picture DrawEvidence(const Picture& picture, const Evidence& evidence);

}  // namespace bocage::imaging
