// Pictures of one kind form chains and clumps that plain distances miss. Diffusion follows them;
// the method is also known as manifold ranking.
#pragma once

#include <span>
#include <vector>

#include "core/similar/vector.h"

namespace bocage::similar {

// Links each node to its nearest, and lets likeness flow along the links from the first node, which
// is the query. Returns for each node the factor by which to lengthen its squared distance from the
// query: 1 for the node that receives most, and more for those that receive less.
std::vector<float> FindDetours(std::span<const Vector> nodes);

}  // namespace bocage::similar
