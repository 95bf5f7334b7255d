#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/picture.h"
#include "core/copies/harmonics.h"
#include "core/copies/probes.h"
#include "core/signature/plane.h"

namespace bocage::reference {

Plane Resample(const Picture& grey, int width, int height);
Plane Blur(const Plane& plane, double sigma);
Plane AbsoluteDifference(const Plane& a, const Plane& b);
copies::Harmonics Describe(const copies::Patch& patch);

// The positions of the postings that a probe matches.
std::vector<uint32_t> Scan(std::span<const uint64_t> postings, const copies::Probe& probe);

}  // namespace bocage::reference
