#pragma once

#include <optional>
#include <string>

#include "cli/connect.h"
#include "cli/output.h"
#include "client/client.h"

namespace bocage::cli {

// Reads a folder that is laid out as model hubs do, or one model in such a folder. Nothing if
// `path` is empty. If the command is about to make a database, this also tries the model, so that a
// refusal leaves none behind.
StatusOr<std::optional<v1::SetBackboneRequest>> ReadBackbone(const std::string& path,
                                                             const Common& common);

// Does nothing if there is none. It indexes a local database's images, which a server does by
// itself.
Status SendBackbone(const Client& client, std::optional<v1::SetBackboneRequest> backbone,
                    const Common& common, Output& output);

// Such as "dinov2-small (25 MB, 384 channels)".
std::string Describe(const v1::Backbone& backbone);
// Null if there is none.
Json AsJson(const v1::Backbone& backbone);

}  // namespace bocage::cli
