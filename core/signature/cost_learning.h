// Costs learned from labels: Simand and Jolion, sections 3.3 and 4. The paper lowers the costs
// between strings of one class and raises the others, but gives no rule. Each distance has its own.
#pragma once

#include <span>

#include "core/signature/costs.h"

namespace bocage {

// Learns costs under which signatures of one label are near, and others far. `labels` has one for
// each signature. The same input gives the same costs on every machine, in a second or two.
// Gives Hamming's unless there are two labels, and one of them occurs twice.
Costs LearnCosts(std::span<const Signature> signatures, std::span<const int> labels);

}  // namespace bocage
