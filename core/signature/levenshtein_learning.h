#pragma once

#include <span>

#include "core/signature/signature_class.h"

namespace bocage {

// Two letters are cheap to substitute if the same classes favour them. A letter is dear to insert
// or delete if it is rare, and if classes differ in their use of it.
ByAlphabet<CostTable> LearnLevenshteinCosts(std::span<const SignatureClass> classes);

}  // namespace bocage
