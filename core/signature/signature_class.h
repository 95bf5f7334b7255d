#pragma once

#include <span>
#include <vector>

#include "core/signature/costs.h"
#include "core/signature/options.h"

namespace bocage {

// The signatures that share a label.
using SignatureClass = std::vector<const Signature*>;

// How often each letter of `table` occurs in what `options` read, averaged over strings so that the
// long ones count for no more. The shares sum to 1, or to 0 if every string is empty.
std::vector<double> LetterShares(const SignatureClass& signatures, const SignatureOptions& options,
                                 const CostTable& table);

// The same, averaged over classes.
std::vector<double> MeanLetterShares(std::span<const SignatureClass> classes,
                                     const SignatureOptions& options, const CostTable& table);

}  // namespace bocage
