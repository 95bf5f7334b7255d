// Finds the examples that are not independent of each other. Holding one out while training on
// another would flatter a model, so they are held out together.
#pragma once

#include "engine/collection.h"
#include "store/run_store.h"

namespace bocage::engine {

// The key of the metadata that names an image's group.
inline constexpr std::string_view kGroupKey = "group";

// Sets the groups of the examples, and of the scenes: those that metadata names, and among the
// other images of each class, the shots of one scene. The result does not depend on ids or on the
// groups' names.
Status AssignGroups(Collection& collection, store::RunInput& input, const Cancelled& cancelled);

}  // namespace bocage::engine
