// Decides which of two images is the better, and whether the other adds anything to it.
#pragma once

#include <optional>

#include "engine/search/query.h"

namespace bocage::engine {

// Gives nothing for two views of one thing that are too unlike to be shots of one scene. A copy has
// a `transform`.
std::optional<Match::Duplication> DuplicationOf(const QueryImage& query,
                                                const VerifiedMatch& verified,
                                                const std::optional<Transform>& transform,
                                                std::string_view id, const ImageRecord& record,
                                                const Picture& picture);

}  // namespace bocage::engine
