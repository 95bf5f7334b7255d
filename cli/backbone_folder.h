#pragma once

#include <optional>
#include <string>

#include "cli/output.h"
#include "client/client.h"

namespace bocage::cli {

// Reads a folder that is laid out as model hubs do, or one model in such a folder. Nothing if
// `path` is empty.
StatusOr<std::optional<v1::SetBackboneRequest>> ReadBackbone(const std::string& path);

// Does nothing if there is none.
Status SendBackbone(const Client& client, std::optional<v1::SetBackboneRequest> backbone);

// Such as "dinov2-small (25 MB, 384 channels)".
std::string Describe(const v1::Backbone& backbone);
// Null if there is none.
Json AsJson(const v1::Backbone& backbone);

}  // namespace bocage::cli
