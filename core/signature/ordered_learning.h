#pragma once

#include <span>

#include "core/signature/signature_class.h"

namespace bocage {

// The ordered distance divides by its own costs, so a lower cost need not bring two strings nearer.
// Instead, a signature is set against a few of its class and a few rivals, and the costs follow the
// slope of the chance that the nearest is of its class (after neighbourhood components analysis).
//
// Needs two classes, one of them with two signatures. Gaps play no part.
ByAlphabet<CostTable> LearnOrderedCosts(std::span<const SignatureClass> classes);

}  // namespace bocage
