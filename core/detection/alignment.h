// Objects that may lie at any angle are often photographed so too. The trees learn a class far
// better if its pictures are first turned to agree.
#pragma once

#include <span>

#include "core/detection/props.h"

namespace bocage::detection {

// Sets the angles of the cutouts of one class.
void Align(std::span<Cutout* const> cutouts);

}  // namespace bocage::detection
