#pragma once

#include <span>
#include <vector>

namespace bocage {

// Whether there is strong evidence against each label, given its image's held-out confidences.
// The images are in random order.
std::vector<bool> FindMislabelled(std::span<const int> labels,
                                  std::span<const std::vector<float>> confidences);

}  // namespace bocage
